import fc from 'fast-check';
import { text, Vitrine } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { connect, ROUTES } from '../../test/support/connect.ts';
import { decodeCursor, encodeCursor } from '../resources/listing.ts';

const range = (length) => Array.from({ length }, (_, index) => index);
const page = (client, method, cursor) => client.request({ method, params: { cursor } });
const addStatic = (vitrine, id) => vitrine.resource(`r://${id}`, 'r', '', () => text('')).add();
const template = (vitrine, id) => vitrine.template(`t://${id}/{id}`, 't', '', () => text(''));

describe.each(ROUTES)('over %s', (route) => {
  test.each([
    ['resources/list', 'resources', addStatic],
    ['resources/templates/list', 'resourceTemplates', (vitrine, id) => template(vitrine, id).add()],
  ])('%s is stable while entries come and go', async (method, key, add) => {
    const vitrine = new Vitrine({ pageSize: 3 });
    const added = range(9).map((id) => add(vitrine, id));
    const client = await connect(vitrine, { route });
    const first = await page(client, method);
    for (const id of [0, 1, 2, 3, 5]) added[id].remove();
    add(vitrine, 9);
    const second = await page(client, method, first.nextCursor);
    const third = await page(client, method, second.nextCursor);
    const ids = [first, second, third].map((result) =>
      result[key].map((entry) => (entry.uri ?? entry.uriTemplate)[4]).join(''),
    );
    expect([ids, third.nextCursor]).toEqual([['012', '467', '89'], undefined]);
  });

  test('a bad cursor is invalid params', async () => {
    const vitrine = new Vitrine({ pageSize: 1 });
    for (const id of range(2)) addStatic(vitrine, id);
    const client = await connect(vitrine, { route });
    const { nextCursor } = await page(client, 'resources/list');
    for (const cursor of ['nonsense', '', '0', btoa('[]'), `${nextCursor}x`]) {
      await expect(page(client, 'resources/list', cursor)).rejects.toMatchObject({ code: -32602 });
    }
    await expect(page(client, 'resources/templates/list', nextCursor)).rejects.toMatchObject({ code: -32602 });
  });

  test('instances are listed from arrays, generators and pages, and only as far as asked', async () => {
    const vitrine = new Vitrine({ pageSize: 4 });
    let made = 0;
    addStatic(vitrine, 0);
    template(vitrine, 'array')
      .withMimeType('x/y')
      .withList(() => [{ vars: { id: 'a b' }, title: 'T' }])
      .add();
    template(vitrine, 'lazy')
      .withList(async function* () {
        for (const id of range(9)) yield { uri: `t://lazy/${id}`, name: String(++made) };
      })
      .add();
    template(vitrine, 'paged')
      .withList(({ cursor = '0' }) => ({
        resources: range(3).map((index) => ({ vars: { id: Number(cursor) + index } })),
        nextCursor: cursor === '6' ? undefined : String(Number(cursor) + 3),
      }))
      .add();
    const client = await connect(vitrine, { route });
    const first = await page(client, 'resources/list');
    expect(first.resources[1]).toEqual({
      uri: 't://array/a%20b',
      name: 't://array/a%20b',
      title: 'T',
      mimeType: 'x/y',
    });
    expect(made).toBe(3);
    expect((await client.listResources()).resources.map(({ uri }) => uri).slice(2)).toEqual([
      ...range(9).map((id) => `t://lazy/${id}`),
      ...range(9).map((id) => `t://paged/${id}`),
    ]);
  });
});

test.each(['stdio 2025', 'http 2026'])('100,000 resources list completely over %s', async (route) => {
  const vitrine = new Vitrine();
  for (const id of range(100_000))
    vitrine.resource(`r://${id}`, 'r', 'A line about it. '.repeat(10), () => text('')).add();
  const { resources } = await (await connect(vitrine, { route })).listResources();
  expect([resources.length, new Set(resources.map(({ uri }) => uri)).size]).toEqual([100_000, 100_000]);
});

test('a list that gives only empty pages, or fails, does not hang the client', async () => {
  const vitrine = new Vitrine({ onError: () => {} });
  const endless = template(vitrine, 'a')
    .withList(() => ({ resources: [], nextCursor: 'again' }))
    .add();
  const client = await connect(vitrine);
  expect(await page(client, 'resources/list')).toMatchObject({ resources: [], nextCursor: expect.any(String) });
  endless.remove();
  template(vitrine, 'b')
    .withList(() => [{ name: 'no address' }])
    .add();
  await expect(page(client, 'resources/list')).rejects.toThrow('no uri and no vars');
});

test('any text is a cursor that we wrote, or is refused', () => {
  const near = fc.array(fc.oneof(fc.constantFrom('statics', 0, 1, null), fc.jsonValue({ maxDepth: 1 })), {
    minLength: 4,
    maxLength: 6,
  });
  const texts = fc.oneof(
    fc.string({ unit: 'binary' }),
    near.map((value) => btoa(encodeURIComponent(JSON.stringify(value)))),
  );
  const outcome = (given) => {
    try {
      return encodeCursor(decodeCursor(given, ['statics']));
    } catch (error) {
      return error.code;
    }
  };
  fc.assert(
    fc.property(texts, (given) => void expect([given, -32602]).toContain(outcome(given))),
    { seed: 4, numRuns: 3000 },
  );
});
