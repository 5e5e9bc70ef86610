import { InvalidVarsError, memoryStore, RichContent, skillSuccess, text, Vitrine } from 'mcp-vitrine';
import { directory, diskStore } from 'mcp-vitrine/node';
import { pngRenderer } from 'mcp-vitrine/png';
import { redisBus, redisStore } from 'mcp-vitrine/redis';
import { sqlSource } from 'mcp-vitrine/sql';
import { callTool, readResource } from 'mcp-vitrine/testing';
import { describe, expect, test } from 'vitest';
import { call, textOf } from '../../test/support/connect.ts';
import { clientOf, inBlocks, PLAIN, proxied } from '../../test/support/proxy.ts';
import { nearestName } from './known-keys.ts';

const nothing = () => {};
const rows = [{ a: 1 }];
const bytes = Uint8Array.of(1);
const note = RichContent.markdown('a');
const redis = {
  psetex: nothing,
  duplicate: () => ({ on: () => redis.duplicate(), subscribe: () => new Promise(nothing) }),
};
const sql = { dialect: 'sqlite', run: () => [] };
const kind = { schema: {}, summarize: () => '', script: () => {} };
const resource = () => new Vitrine().resource('a://a', 'a', 'A', () => text('a'));
const source = () => new Vitrine().source('shop', sqlSource(sql));
const tool = (config) => new Vitrine().registerTool('a', config, () => note);
const served = () => {
  const vitrine = new Vitrine({ onError: nothing });
  vitrine.registerTool('a', {}, () => note);
  vitrine.resource('a://a', 'a', 'A', () => text('a')).add();
  return vitrine;
};
const title = { title: ['T', 5] };
const reading = { ...title, locale: ['de-DE', 'de_DE'] };
const table = { ...title, columns: [['a'], 'a'], key: ['a', true] };
const image = { alt: ['A', 5], showModel: [true, 'false'] };
const icon = { mimeType: ['image/png', 5], sizes: [['any'], '48x48'] };
const testing = { auth: [{}, 'ann'], apps: [false, 'false'] };

// Each row has a name, a use of the object, and for each key a good value and one of the wrong type.
const CLOSED = [
  [
    'Vitrine',
    (options) => new Vitrine(options),
    {
      timeZone: ['UTC', 1],
      store: [memoryStore(), memoryStore],
      resultTtlMs: [1, '1000'],
      principal: [nothing, 'sub'],
      bus: [new Vitrine().bus, {}],
      renderChart: [nothing, true],
      onError: [nothing, console],
      maskErrors: [true, 'true'],
      resourceTools: [false, 'false'],
      maxReadBytes: [1, '1mb'],
      pageSize: [1, 0.5],
    },
  ],
  [
    'directory',
    (options) => directory(new Vitrine(), 'a://', 'docs', options),
    {
      include: ['*.md', /md/],
      exclude: [['a'], null],
      dotfiles: [false, 'false'],
      watch: [false, 'false'],
      name: ['a', 5],
      description: ['A', 5],
      scopeChallenge: [nothing, ['files:read']],
    },
  ],
  ['memoryStore', memoryStore, { maxBytes: [1, '1'] }],
  ['diskStore', (options) => diskStore('unused', options), { maxBytes: [1, '1'] }],
  ['redisStore', (options) => redisStore(redis, options), { prefix: ['a', 5], timeoutMs: [1, '1'] }],
  ['redisBus', (options) => redisBus(redis, options), { channel: ['a', 5], onError: [nothing, true] }],
  ['pngRenderer', pngRenderer, { fontFiles: [['a.ttf'], 'a.ttf'], fontFamily: ['A', ['A']] }],
  [
    'sqlSource',
    (options) => sqlSource({ ...sql, ...options }),
    { dialect: ['mysql', 5], run: [nothing, 5], timeoutMs: [1, '1'], maxConcurrent: [1, '1'], maxRows: [200, '200'] },
  ],
  ['a statement', (more) => source().table({ sql: 'select 1', ...more }), { params: [[], 5] }],
  ["a source's table", (options) => source().table({ sql: 'select 1' }, options), table],
  [
    'a kind',
    (more) => new Vitrine().kind('a', { ...kind, ...more }),
    { summarize: [nothing, 5], script: [nothing, 5] },
  ],
  ["a kind's constructor", (options) => new Vitrine().kind('a', kind)(1, options), title],
  ['withCache', (hint) => resource().withCache(hint), { ttlMs: [0, '1'], cacheScope: ['private', true] }],
  ['InvalidVarsError', (options) => new InvalidVarsError('a', options), { variable: ['a', 5] }],
  ['callTool', (options) => callTool(served(), 'a', {}, options), testing],
  ['readResource', (options) => readResource(served(), 'a://a', options), testing],
  ['a table of records', (options) => RichContent.table(rows, options), table],
  ['a table of rows', (options) => RichContent.table(['a'], [[1]], options), table],
  ['tableFrom', (options) => RichContent.tableFrom(rows, options), table],
  [
    'a column',
    (more) => RichContent.table(rows, { columns: [{ name: 'a', ...more }] }),
    { label: ['A', true], hidden: [false, 'false'], link: [false, 'false'], total: ['sum', true], format: [{}, 'a'] },
  ],
  [
    'a format',
    (format) => RichContent.metrics([{ label: 'a', value: 1, format }]),
    { useGrouping: ['min2', 'false'], notation: ['compact', 5] },
  ],
  ['image', (options) => RichContent.image(bytes, 'image/png', options), image],
  ['imageFromFile', (options) => RichContent.imageFromFile('test/fixtures/images/red.jpg', undefined, options), image],
  [
    'form',
    (options) => RichContent.form({}, options),
    { ...title, values: [{}, 5], submitTool: ['a', 5], submitLabel: ['A', 5] },
  ],
  ['auto', (options) => RichContent.auto([], options), reading],
  ['fromFile', (options) => RichContent.fromFile('LICENSE', options), { ...reading, encoding: ['utf-8', 8] }],
  [
    'fromBytes',
    (options) => RichContent.fromBytes(Uint8Array.of(65), options),
    { ...reading, encoding: ['utf-8', 8], name: ['a.txt', 5] },
  ],
  ...['gallery', 'json', 'swatches', 'tree'].map((name) => [name, (options) => RichContent[name]([], options), title]),
  ['code', (options) => RichContent.code('', options), { ...title, language: ['js', 5] }],
  [
    'dashboard',
    (options) => RichContent.dashboard([], options),
    { ...title, columns: [1, '1'], layout: ['tabs', 'tab'] },
  ],
  [
    'an action',
    (more) => note.withActions([{ label: 'A', tool: 'a', ...more }]),
    { arguments: [{}, 5], needs: ['one', 1], confirm: ['Sure?', true], danger: [true, 'no'], refresh: [true, 'no'] },
  ],
  ['a refresh', (more) => note.withRefresh({ tool: 'a', ...more }), { arguments: [{}, 5], everyMs: [100, '100'] }],
];

const OPEN = [
  [
    "a tool's config",
    tool,
    {
      ...title,
      description: ['A', 5],
      inputSchema: [{}, 'a'],
      outputSchema: [{}, 'a'],
      annotations: [{}, []],
      icons: [[], {}],
      scopeChallenge: [nothing, ['write']],
      _meta: [{}, 'a'],
      view: [nothing, note],
    },
  ],
  [
    "a tool's annotations",
    (annotations) => tool({ annotations }),
    { readOnlyHint: [true, 'false'], destructiveHint: [true, 'true'] },
  ],
  ["a tool's icon", (more) => tool({ icons: [{ src: 'a:', ...more }] }), icon],
  ['withIcons', (more) => resource().withIcons([{ src: 'a:', ...more }]), icon],
  [
    'withAnnotations',
    (annotations) => resource().withAnnotations(annotations),
    { audience: [['user'], 'user'], priority: [1, '1'] },
  ],
  ["a test's auth", (auth) => callTool(served(), 'a', {}, { auth }), { scopes: [['a'], 'a'], clientId: ['a', 5] }],
  ['fromDict', (more) => RichContent.fromDict({ kind: 'json', value: 1, ...more }), { ...title, span: [1, '1'] }],
  ['a dict in a dashboard', (more) => RichContent.dashboard([{ kind: 'json', value: 1, ...more }]), title],
  [
    'a metric',
    (more) => RichContent.metrics([{ label: 'a', value: 1, ...more }]),
    { unit: ['s', 5], delta: [1, true], deltaLabel: ['a', 5], good: ['up', true], trend: [[1], 'up'] },
  ],
  ['a swatch', (more) => RichContent.swatches([{ label: 'a', ...more }]), { color: ['red', 5], detail: ['a', true] }],
  ["a tree's node", (more) => RichContent.tree([{ label: 'a', ...more }]), { children: [[], 5], detail: ['a', true] }],
];

describe.each([...CLOSED.map((row) => [...row, false]), ...OPEN.map((row) => [...row, true])])(
  '%s',
  (_, use, keys, isOpen) => {
    const using = async (options) => use(options);

    test('takes each option, and refuses one that is misspelt or of the wrong type', async () => {
      for (const [key, [good, wrong]] of Object.entries(keys)) {
        await using({ [key]: good });
        await expect(using({ [key]: wrong }), key).rejects.toThrow(key);
        for (const slip of [`${key}s`, key.toUpperCase()]) {
          for (const value of [good, undefined]) {
            const refusal = `unknown key "${slip}". Did you mean "${key}"?`;
            if (value !== undefined || !isOpen) await expect(using({ [slip]: value })).rejects.toThrow(refusal);
          }
        }
      }
    });

    test(`${isOpen ? 'takes' : 'refuses'} a key that is like none of its own`, async () => {
      const outcome = await using({ zebra: 1 }).then(() => 'taken', String);
      expect(outcome).toMatch(isOpen ? /^taken$/ : /^TypeError: .*unknown key "zebra"\. The keys are /);
    });
  },
);

test('an option that is undefined is absent, and options that are no object are refused', () => {
  expect(RichContent.json(1, { title: undefined }).toDict()).toEqual({ kind: 'json', value: 1 });
  expect(new Vitrine({ store: undefined, onError: undefined }).bus).toBeDefined();
  expect(() => tool({ scopechallenge: undefined })).toThrow('Did you mean "scopeChallenge"?');
  expect(() => RichContent.code('', 'js')).toThrow('Invalid options of code: expected an object, got "js".');
  expect(() => directory(new Vitrine(), 'a://', 'docs', ['*.md'])).toThrow('expected an object, got an array');
});

test('a constructor refuses options that it lacks, and can still be given to map', () => {
  for (const [name, first] of Object.entries({ chart: {}, metrics: [], markdown: '' })) {
    const keys = name === 'markdown' ? 'It takes no options.' : 'The keys are data.';
    expect(() => RichContent[name](first, { title: 'T' })).toThrow(`unknown key "title". ${keys}`);
    expect([first].map(RichContent[name])[0].kind).toBe(name);
  }
});

test.each(['withScopeChallenge', 'withTitle', 'withMimeType', 'withMeta', 'withSize'])(
  '%s refuses the wrong type',
  (method) => expect(() => resource()[method](['files:read'])).toThrow('not an array'),
);

test("a tree's node may have a field that is like a key which it has too", () => {
  const { nodes } = RichContent.tree([{ label: 'Bug', labels: ['ui'], pid: 7 }]).toDict();
  expect(nodes).toEqual([{ label: 'Bug' }]);
});

test.each([
  ['exlcude', 'exclude'],
  ['time_zone', 'timeZone'],
  ['timeout', 'timeoutMs'],
  ['in', undefined],
])('the nearest name to %s is %s', (given, nearest) => {
  expect(nearestName(given, ['include', 'exclude', 'timeZone', 'timeoutMs', 'id'])).toBe(nearest);
});

describe("a skill's dict with unknown keys", () => {
  const columns = [{ name: 'a', labl: 'A', format: { styl: 'percent' } }];
  const part = { kind: 'table', headers: ['a'], rows: [[1]], columns };
  const __rich__ = { kind: 'dashboard', components: [part], titel: 'T', zebra: 1 };
  const told = /"titel"\. Did you mean "title".*"zebra".*"labl".*components\[0]\.columns\[0].*"styl"/s;

  test('is drawn without them, and onError is told of each', async () => {
    const errors = [];
    const vitrine = new Vitrine({ onError: (error) => errors.push(error.message) });
    vitrine.registerTool('a', {}, () => skillSuccess('Done', { __rich__ }));
    const { content, isError, text } = await callTool(vitrine, 'a');
    expect(content.toDict()).toEqual({
      kind: 'dashboard',
      components: [{ ...part, columns: [{ name: 'a', format: {} }] }],
    });
    expect([isError, text.includes('titel'), errors]).toEqual([false, false, [expect.stringMatching(told)]]);
  });

  test('is drawn behind the proxy too', async () => {
    const client = await clientOf(await proxied(PLAIN));
    const result = await call(client, 'give', { result: inBlocks(JSON.stringify({ success: true, __rich__ })) });
    expect(textOf(result)).toContain('Dashboard');
    await expect.poll(client.stderr).toMatch(told);
  });
});
