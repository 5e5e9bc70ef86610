import { type } from 'arktype';
import { RichContent, skillSuccess, Vitrine } from 'mcp-vitrine';
import { diskStore } from 'mcp-vitrine/node';
import * as v from 'valibot';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { call, connect, handleOf, ROUTES, read, textOf } from '../../../../test/support/connect.ts';
import { many } from '../../../../test/support/content.ts';
import { scratchFolder } from '../../../../test/support/scratch.ts';
import { builtInKinds } from '../../../rich-content/built-in-kinds.ts';

const BOARD = {
  schema: z.object({ cards: z.array(z.object({ id: z.int(), state: z.string().default('open') })) }),
  summarize: ({ cards }) => `${cards.length} cards.`,
  script: (element) => element.append('the script of the board'),
};
const cards = many(300, (id) => ({ id, state: id % 3 ? 'open' : 'done' }));

async function serve(make, { definition, ...options } = {}) {
  const vitrine = new Vitrine(options);
  const board = vitrine.kind('board', { ...BOARD, ...definition });
  vitrine.registerTool('subject', {}, () => make(board));
  const client = await connect(vitrine);
  const result = await call(client, 'subject');
  const ask = async (question, tool = 'vitrine_read_result') =>
    textOf(await call(client, tool, { handle: handleOf(result), ...question }));
  return { client, result, ask, text: textOf(result) };
}

const pageUriOf = async (client) =>
  new Set((await client.listTools()).tools.flatMap(({ _meta }) => _meta?.ui?.resourceUri ?? []));

describe('the constructor', () => {
  const made = (schema) => new Vitrine().kind('board', { ...BOARD, schema });

  test('holds a copy of what the schema gives back', () => {
    const given = { cards: [{ id: 1, password: 'p' }] };
    const content = made(BOARD.schema)(given, { title: 'Sprint' }).withSpan(2);
    given.cards.pop();
    const dict = { kind: 'board', data: { cards: [{ id: 1, state: 'open' }] }, title: 'Sprint', span: 2 };
    expect([content instanceof RichContent, content.kind, content.toDict()]).toEqual([true, 'board', dict]);
    expect(RichContent.fromDict({ ...dict, script: 'alert(1)' }).toDict()).toEqual(dict);
  });

  test.each([
    ['Zod', z.object({ n: z.array(z.number()) }), 'received string (at data.n[1])'],
    ['Valibot', v.object({ n: v.array(v.number()) }), 'received "2" (at data.n[1])'],
    ['ArkType', type({ n: 'number[]' }), 'must be a number (at data.n[1])'],
    ['JSON Schema', { properties: { n: { type: 'array', items: { type: 'number' } } } }, 'n/1 must be number'],
  ])('checks with %s', (_, schema, cause) => {
    expect(made(schema)({ n: [1] }).toDict().data).toEqual({ n: [1] });
    expect(() => made(schema)({ n: [1, '2'] })).toThrow(cause);
  });

  test('a schema gets dates and big integers, and nothing that toJSON hides', () => {
    const user = { name: 'Ada', hash: 'secret', toJSON: () => ({ name: 'Ada' }) };
    const board = made(z.object({ at: z.date(), id: z.bigint(), user: z.looseObject({}) }));
    expect(board({ at: new Date(0), id: 2n ** 60n, user }).toDict().data).toEqual({
      at: '1970-01-01T00:00:00.000Z',
      id: '1152921504606846976',
      user: { name: 'Ada' },
    });
  });

  test('JSON Schema gets a date as text', () => {
    expect(made({ type: 'string' })(new Date(0)).toDict().data).toBe('1970-01-01T00:00:00.000Z');
  });

  test('a dict is never converted twice', () => {
    const dict = made(z.number().transform((cents) => cents / 100))(1500).toDict();
    expect(dict.data).toBe(15);
    expect(() => RichContent.fromDict(dict)).toThrow('its schema converts values');
    made(z.string().transform(Number));
    expect(RichContent.fromDict({ kind: 'board', data: '15' }).toDict()).toEqual(dict);
  });

  test('refuses a cycle, too much data and an asynchronous schema', () => {
    const cycle = {};
    cycle.self = cycle;
    expect(() => made(z.json())(cycle)).toThrow('Invalid board: it contains itself (a cycle) (at data.self)');
    expect(() => made(z.any())('x'.repeat(65 * 2 ** 20))).toThrow('larger than the limit of 64 MiB');
    expect(() => made(z.any().refine(async () => true))(1)).toThrow('its schema must be synchronous');
  });
});

test.each([
  ['table', {}, 'there is already a kind of that name'],
  ['taken', {}, 'there is already a kind of that name'],
  ['a</script>', {}, 'a name has up to 64'],
  ['b', { schema: { n: z.number() } }, 'schema must be one Standard Schema'],
  ['b', { schema: undefined }, 'schema must be one Standard Schema'],
  ['b', { summarize: 'words' }, 'summarize must be a function'],
  ['b', { script: 'element.remove()' }, 'script must be a plain function'],
  ['b', { script: BOARD.script.bind(null) }, 'script must be a plain function'],
])('a bad registration is refused, and leaves nothing: %s %#', (name, changes, cause) => {
  const vitrine = new Vitrine();
  vitrine.kind('taken', BOARD);
  expect(() => vitrine.kind(name, { ...BOARD, ...changes })).toThrow(cause);
  expect(vitrine.kind('b', BOARD)({ cards: [] }).kind).toBe('b');
});

describe('the model', () => {
  test('gets the summary and not the data, which it can question and show', async () => {
    const { text, ask } = await serve((board) => board({ cards }, { title: 'Sprint' }));
    expect(text).toMatch(/^board "Sprint": 300 cards\.\nRecords at: cards \(300\)\nIts data is JSON/);
    expect(text).not.toContain('open');
    const counts = { groupBy: [{ column: 'state' }], aggregate: [{ op: 'count' }] };
    expect(await ask(counts)).toMatch(/done \| 100.*open \| 200|open \| 200.*done \| 100/s);
    expect(await ask({ path: 'cards[299]' })).toBe('{"id":299,"state":"open"}');
    expect(await ask(counts, 'vitrine_show_result')).toContain('open | 200');
  });

  test('is told the zone in which the person sees instants, if there are any', async () => {
    const definition = { schema: z.any(), summarize: () => 'One.' };
    const told = async (at) =>
      (await serve((board) => board([{ at }]), { definition, timeZone: 'Europe/Berlin' })).text;
    expect(await told(new Date(0))).toContain(
      'board (times are as written, but are shown and grouped in Europe/Berlin): One.',
    );
    expect(await told('2025-10-26')).toContain('board: One.');
  });

  test('reads a part of a dashboard', async () => {
    const { text, ask } = await serve((board) => RichContent.dashboard([RichContent.markdown('a'), board({ cards })]));
    expect(text).toContain('Part 1: board: 300 cards.');
    expect(await ask({ part: '1', path: 'cards[3].state' })).toBe('"done"');
    expect(await ask({ aggregate: [{ op: 'max', column: 'id' }] })).toContain('\n299');
  });

  test('gets a long summary cut to the budget, with the handle', async () => {
    const { text } = await serve((board) => board({ cards }), { definition: { summarize: () => 'w '.repeat(9_000) } });
    expect(text.length).toBeLessThanOrEqual(2_000);
    expect(text).toMatch(/…\nRecords at: cards \(300\).*Held at/s);
  });

  test.each([
    [({ cards }) => cards[999].id, 'Cannot read properties of undefined'],
    [() => 12, 'summarize gave 12, not a string.'],
  ])('is told of a summary that fails, and so is the author: %#', async (summarize, cause) => {
    const onError = vi.fn();
    const { text, result } = await serve((board) => board({ cards }), { definition: { summarize }, onError });
    expect([result.isError, onError.mock.calls.length]).toEqual([undefined, 1]);
    expect(text).toContain(`It has no summary, because that failed: ${cause}`);
  });

  test('and the person have the data as it was, whatever the summary does to it', async () => {
    const summarize = async ({ cards }) => `last ${cards.reverse()[0].id}`;
    const { text, ask } = await serve((board) => board({ cards }), { definition: { summarize } });
    expect([text.includes('last 299'), await ask({ path: 'cards[0].id' })]).toEqual([true, '0']);
  });
});

describe('dicts', () => {
  test('are checked by the schema of the Vitrine that serves them', async () => {
    const skill = (data) => () => {
      new Vitrine().kind('board', { ...BOARD, schema: z.any() });
      return { success: true, context: { __rich__: { kind: 'board', data } } };
    };
    expect((await serve(skill({ cards }))).text).toContain('board: 300 cards.');
    expect((await serve(skill({}), { onError() {} })).text).toMatch(/cannot be shown. Invalid board: .*at data.cards/);
  });

  test('a copied context keeps content whose schema would refuse its own output', async () => {
    const definition = { schema: z.date(), summarize: (day) => day };
    const { text } = await serve(
      (board) => {
        const result = skillSuccess('Done', { __rich__: board(new Date(0)) });
        return { ...result, context: { ...result.context } };
      },
      { definition },
    );
    expect(text).toMatch(/^Done\s+board.*: 1970-01-01T00:00:00.000Z/);
  });

  test("another Vitrine's kind is refused, since this page could not draw it", async () => {
    const foreign = new Vitrine().kind('foreign', BOARD)({ cards });
    const { text } = await serve(() => RichContent.dashboard([foreign]), { onError() {} });
    expect(text).toContain('the kind foreign belongs to another Vitrine');
  });
});

describe('the script', () => {
  test('is in the page, and in no result or store', async () => {
    const kept = new Map();
    const store = { put: async (...entry) => void kept.set(...entry), get: async (handle) => kept.get(handle) };
    const { client, result } = await serve((board) => board({ cards }), { store });
    const [page] = await read(client, [...(await pageUriOf(client))][0]);
    const hasScript = (value) => JSON.stringify(value).includes('the script of the board');
    expect([page, result, [...kept]].map(hasScript)).toEqual([true, false, false]);
  });

  test('names the page, so that a host with the old one fetches again', async () => {
    const uriWith = async (script) => [
      ...(await pageUriOf((await serve((board) => board({ cards }), { definition: { script } })).client)),
    ];
    const [one, same, other] = [await uriWith(() => 1), await uriWith(() => 1), await uriWith(() => 2)];
    expect([one.length, one]).toEqual([1, same]);
    expect(one).not.toEqual(other);
  });

  test.each(ROUTES)('may be registered after the tools and the connection: %s', async (route) => {
    const vitrine = new Vitrine();
    const tool = vitrine.registerTool('subject', {}, () => board({ cards }));
    vitrine.registerTool('theirs', { _meta: { ui: { resourceUri: 'ui://theirs' } } }, () => skillSuccess('a'));
    const client = await connect(vitrine, { route });
    const before = await pageUriOf(client);
    const board = vitrine.kind('board', BOARD);
    const after = await pageUriOf(client);
    const [added, ...others] = [...after].filter((uri) => !before.has(uri));
    expect([after.size, after.has('ui://theirs'), others]).toEqual([2, true, []]);
    expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual([added]);
    for (const uri of [added, [...before][0]])
      expect((await read(client, uri))[0].text).toContain('script of the board');
    expect(textOf(await call(client, 'subject'))).toContain('300 cards');
    tool.remove();
    expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain('subject');
  });
});

test('a stored result opens whole on a server that no longer has the kind', async () => {
  const folder = await scratchFolder();
  const { result } = await serve((board) => RichContent.dashboard([board({ cards })]), { store: diskStore(folder) });
  const later = new Vitrine({ store: diskStore(folder) });
  later.registerTool('any', {}, () => skillSuccess('a'));
  const question = { handle: handleOf(result), part: '0', aggregate: [{ op: 'sum', column: 'id' }] };
  expect(textOf(await call(await connect(later), 'vitrine_read_result', question))).toContain('\n44850');
});

test('a kind keeps its name when a later release builds one in, and so do its stored results', async () => {
  const store = diskStore(await scratchFolder());
  const before = await serve((board) => RichContent.dashboard([board({ cards })]), { store });
  builtInKinds.set('board', builtInKinds.get('markdown'));
  onTestFinished(() => builtInKinds.delete('board'));

  const after = await serve((board) => board({ cards }), { store });
  expect(after.text).toContain('300 cards.');
  expect(RichContent.fromDict({ kind: 'board', data: { cards: [] } }).toDict()).toEqual({
    kind: 'board',
    data: { cards: [] },
  });
  const question = { handle: handleOf(before.result), part: '0', path: 'cards', limit: 1 };
  expect(await after.ask(question)).toContain('cards[0]: {"id":0,"state":"done"}');
});
