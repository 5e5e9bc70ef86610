// Heavy questions about results in memory, from several users at once.
import { RichContent, skillSuccess, Vitrine } from 'mcp-vitrine';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { call, connect, handleOf, read as readResource, textOf } from '../../test/support/connect.ts';
import { asking } from '../../test/support/engines/serve.ts';
import { beforeHeavyWork } from '../base/turns.ts';
import { inOwnersTurn } from '../store/open-record.ts';

const records = (length) => Array.from({ length }, (_, id) => ({ id, group: id % 7, half: id / 2 }));
const LARGE = RichContent.table(records(60_000));
const GROUPS = { groupBy: ['group'], aggregate: [{ op: 'count' }] };
const SORTED = { sort: { column: 'half', descending: true }, offset: 200 };

async function serve(content) {
  const vitrine = new Vitrine({ principal: () => 'ann' });
  vitrine.registerTool('rows', {}, () => content);
  vitrine.registerTool('mine', { inputSchema: z.looseObject({}) }, async ({ handle, questions }, ctx) => {
    const held = await vitrine.result(handle, ctx);
    const answers = await Promise.all(questions.map((question) => held.query(question)));
    return skillSuccess(answers.map(({ total }) => total).join());
  });
  const asker = asking(await connect(vitrine));
  return { ...asker, handle: handleOf(await asker.rows()) };
}

/** Each of these users starts heavy work on a large result, which lasts until the function that this gives is called. */
function occupy(...owners) {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  for (const owner of owners) {
    inOwnersTurn({ record: { owner }, lastingBytes: Infinity }, undefined, async (signal) => {
      await beforeHeavyWork(signal);
      await released;
    });
  }
  onTestFinished(release);
  return release;
}

const JSON_VALUE = RichContent.json({ items: records(30_000) });
const CODE = RichContent.code('a line\n'.repeat(200_000));

test.each([
  ['groups for the model', LARGE, ({ read, handle }) => read(handle, GROUPS), '7 groups'],
  ['a copy that the model shows', LARGE, ({ show, handle }) => show(handle), '60,000 rows'],
  ["the view's sort", LARGE, ({ page, handle }) => page(handle, SORTED), '"total":60000'],
  [
    'a search by resource',
    LARGE,
    ({ client, handle }) => readResource(client, `vitrine://results/${handle}?search=59999`),
    'of 1 that matches',
  ],
  [
    "every row for an author's tool",
    LARGE,
    ({ client, handle }) => call(client, 'mine', { handle, questions: [{}] }),
    '60000',
  ],
  ['the rows of JSON', JSON_VALUE, ({ read, handle }) => read(handle, { columns: ['id'] }), 'of 30,000'],
  ['a search of JSON', JSON_VALUE, ({ read, handle }) => read(handle, { search: '29999' }), '1 match'],
  ['a search of code', CODE, ({ read, handle }) => read(handle, { search: 'line' }), 'a line'],
])('%s: needs a turn, and is refused at once if the queue is full', async (_, content, ask, expected) => {
  const served = await serve(content);
  const release = occupy(...Array(1_003).fill('name:ann'));
  expect(JSON.stringify(await ask(served).catch(String))).toContain('The server is busy');
  release();
  expect(JSON.stringify(await ask(served))).toContain(expected);
});

test("a plain page, a kept order and a small result wait for nobody's heavy work", async () => {
  const [large, small] = [await serve(LARGE), await serve(RichContent.table(records(100)))];
  await large.page(large.handle, SORTED);
  occupy('a', 'b', 'c', 'd');
  expect(await large.read(large.handle, { offset: 500 })).toContain('Rows 501 to 520');
  expect((await large.page(large.handle, { ...SORTED, offset: 400 })).total).toBe(60_000);
  expect(await small.read(small.handle, GROUPS)).toContain('7 groups');
});

test("one user's many questions leave a turn for another's", async () => {
  const { read, handle } = await serve(LARGE);
  occupy(...Array(40).fill('a'));
  expect(await read(handle, GROUPS)).toContain('7 groups');
});

test('with one turn left, questions that share work, have several steps or fail are all answered', async () => {
  const { client, handle, read, show } = await serve(LARGE);
  occupy('a', 'b', 'c');
  const replies = await Promise.all([
    read(handle, { filters: [{ column: 'id', op: '=', value: 'no number' }] }),
    show(handle, GROUPS).then(textOf),
    read(handle, GROUPS),
    call(client, 'mine', { handle, questions: [GROUPS, { ...GROUPS, limit: 1 }, SORTED] }).then(textOf),
  ]);
  expect(replies).toEqual(
    ['no number', '7 rows', '7 groups', '7,7,60000'].map((text) => expect.stringContaining(text)),
  );
});
