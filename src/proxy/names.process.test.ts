import { expect, test } from 'vitest';
import { call, textOf } from '../../test/support/connect.ts';
import { clientOf, PLAIN, proxied } from '../../test/support/proxy.ts';
import { decodeSlice } from '../protocol/view-protocol.ts';

test.each(['2025', '2026'])('%s: a view learns which tool a prefixed name is of, with no list before', async (era) => {
  const client = await clientOf(await proxied(PLAIN, '--except', 'give'), { era });
  const names = async (handle) =>
    JSON.parse(decodeSlice(textOf(await call(client, 'vitrine_view', { handle, ask: 'names' }))).text);
  expect(await names('shop.orders')).toEqual(['orders']);
  expect(await names('shop.vitrine_show_result')).toEqual(['vitrine_show_result']);
  // Its view, if it has one, is not ours.
  expect(await names('shop.give')).toEqual([]);
});
