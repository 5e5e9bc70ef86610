// Makes the calls that a live view makes.
import { REFRESH_META_KEY } from '../../src/protocol/live.ts';
import { decodeSlice } from '../../src/protocol/view-protocol.ts';
import { textOf } from './connect.ts';

export const refresh = (client, name, { view = 'a view', mayStayLocal = true } = {}) =>
  client.callTool({ name, _meta: { [REFRESH_META_KEY]: { view, mayStayLocal } } });

/** The news of one part. With no `ms` it is answered at once. */
export async function poll(client, handle, { since, ms = 0, part = '', signal } = {}) {
  const request = { handle, ask: 'wait', query: { followed: [{ handle, part, since }], ms } };
  const reply = textOf(await client.callTool({ name: 'vitrine_view', arguments: request }, { signal }));
  const slice = decodeSlice(reply);
  return slice ? JSON.parse(slice.text)[0] : { error: reply };
}
