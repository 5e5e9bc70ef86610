import { COME_BACK, type Forward } from '../api.ts';

export const token: string | null = new URLSearchParams(location.search).get('token');

export const PREVIEW_STOPPED = 'The preview has stopped. Start it again, and open its new address.';

export const forward: Forward = (method, params, signal) => post('/api', { method, params }, signal);

/** Asks the preview, and comes back for the answer as often as it is told to. */
export async function post<Answer>(path: string, body: object, signal?: AbortSignal): Promise<Answer> {
  let response = await send(path, body, signal);
  while (response.status === COME_BACK) {
    const ticket: object = await response.json();
    response = await send('/api/resume', ticket, signal).catch((error: unknown) => {
      // The request may still have been in the browser's queue, where the preview cannot see it end.
      if (signal?.aborted) send('/api/cancel', ticket).catch(() => {});
      throw error;
    });
  }
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

function send(path: string, body: object, signal?: AbortSignal): Promise<Response> {
  const request = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(body) };
  return fetch(path, { ...request, signal }).catch((error: unknown) => {
    throw signal?.aborted ? error : new Error(PREVIEW_STOPPED);
  });
}
