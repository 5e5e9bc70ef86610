import { COME_BACK, type Forward } from '../api.ts';

export const token: string | null = new URLSearchParams(location.search).get('token');

export const PREVIEW_STOPPED = 'The preview has stopped. Start it again, and open its new address.';

export const forward: Forward = (method, params, signal) => post('/api', { method, params }, signal);

/** Asks the preview, and comes back for the answer as often as it is told to. */
export async function post<Answer>(path: string, body: object, signal?: AbortSignal): Promise<Answer> {
  const ticket = crypto.randomUUID();
  try {
    let response = await send(path, { ...body, ticket }, signal);
    while (response.status === COME_BACK) {
      await response.text();
      response = await send('/api/resume', { ticket }, signal);
    }
    if (!response.ok) throw new Error(await response.text());
    return await response.json();
  } catch (error) {
    // Between two visits there is no connection whose end would tell the preview.
    if (signal?.aborted) send('/api/cancel', { ticket }).catch(() => {});
    throw error;
  }
}

function send(path: string, body: object, signal?: AbortSignal): Promise<Response> {
  const request = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(body) };
  return fetch(path, { ...request, signal }).catch((error: unknown) => {
    throw signal?.aborted ? error : new Error(PREVIEW_STOPPED);
  });
}
