import type { Slice, ViewRequest } from '../protocol/view-protocol.ts';
import { fetchSlice } from './routes.ts';

const PARALLEL_SLICES = 4;

/** Asks the server about a held result, and puts the slices of its answer together. */
export async function ask<Answer>(handle: string | undefined, request: Omit<ViewRequest, 'handle'>): Promise<Answer> {
  if (!handle) throw new Error('The server could not store this result, so the rest of it cannot be fetched.');
  const fetchAt = (slice: number): Promise<Slice> => fetchSlice({ handle, ...request, slice });
  const { total, text } = await fetchAt(0);
  const texts = [text];
  let next = 1;
  const fetchRest = async (): Promise<void> => {
    while (next < total) {
      const slice = next++;
      texts[slice] = (await fetchAt(slice)).text;
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_SLICES }, fetchRest)).finally(() => {
    next = total;
  });
  return JSON.parse(texts.join(''));
}
