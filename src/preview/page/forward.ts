import type { Forward } from '../api.ts';

const token = new URLSearchParams(location.search).get('token');

export const forward: Forward = async (method, params, signal) => {
  const request = {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify({ method, params }),
  };
  const response = await fetch('/api', { ...request, signal }).catch((error: unknown) => {
    throw signal?.aborted ? error : new Error('The preview has stopped. Start it again, and open its new address.');
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
};
