// Writes a stored value to a store's streams and reads it back, and makes a whole store out of streams alone.
import { runInSlices } from '../base/work.ts';
import { framesOf, itemsIn } from './byte-layout.ts';
import { ByteQueue, bytesOfFrames, FrameReader } from './frames.ts';
import { parseJsonBytes } from './older-formats.ts';
import type { ResultStore, ResultStreams, StoredResult } from './store.ts';
import { asJson } from './stored-value.ts';

type Streams = Omit<ResultStreams, 'insteadOf'>;

/** The owner and the expiry come first, as JSON, so that a store which must make room can find them in its start. */
export function writeValue(streams: Streams, handle: string, value: StoredResult): Promise<void> {
  const { owner, expiresAt } = value;
  return streams.write(handle, bytesOfFrames(framesOf([{ owner, expiresAt }, value])), expiresAt);
}

/** Its tables come back packed, and its files as bytes. */
export async function readValue(streams: Streams, handle: string): Promise<StoredResult | undefined> {
  const stream = await streams.read(handle);
  if (!stream) return undefined;
  const pieces: Uint8Array[] = [];
  for await (const piece of stream) pieces.push(piece);
  const bytes = new ByteQueue(pieces.splice(0));
  const frames = FrameReader.of(bytes);
  const value = frames ? (await runInSlices(itemsIn(frames)))[1] : await runInSlices(parseJsonBytes(bytes));
  return (value as StoredResult).expiresAt <= Date.now() ? undefined : (value as StoredResult);
}

/** It has no `replace`, which a wrapper that overrides `put` and `get` would inherit, and so be bypassed by. */
export function storeOfStreams(streams: Streams): ResultStore {
  const methods = {
    put: async (handle: string, value: StoredResult) => writeValue(streams, handle, value),
    async get(handle: string) {
      const value = await readValue(streams, handle);
      return value && asJson(value);
    },
  };
  return { ...methods, streams: { ...streams, insteadOf: methods } };
}
