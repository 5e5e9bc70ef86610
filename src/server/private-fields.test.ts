import fc from 'fast-check';
import {
  attachRichContent,
  json,
  RichContent,
  skillError,
  skillSuccess,
  skillSuccessWithChart,
  skillSuccessWithImage,
  skillSuccessWithTable,
  text,
  Vitrine,
} from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { call, connect, read } from '../../test/support/connect.ts';

class User {
  label = 'Ann';
  value = 1;
  detail = 'SECRET';
  passwordHash = 'SECRET';
  toJSON() {
    return { label: this.label, value: this.value };
  }
}

const USERS = {
  'a class': () => new User(),
  'an own toJSON that its copy keeps': () => ({
    ...new User(),
    toJSON() {
      const { detail: _detail, passwordHash: _hash, ...rest } = this;
      return rest;
    },
  }),
  'a document with its fields in an inner object': () =>
    Object.assign(Object.create({ toJSON: () => ({ label: 'Ann', value: 1 }) }), {
      $__: new Map(),
      _doc: { ...new User() },
    }),
  'a wrapper that hands over to another toJSON': () => ({ token: 'SECRET', toJSON: () => new User() }),
};

const note = () => RichContent.markdown('Note');
const listHiding = (...shown) => Object.assign([...shown, 'SECRET'], { toJSON: () => shown });
const PLACES = {
  record: (user) => RichContent.table([user]),
  row: (user) => RichContent.table(['label', 'value'], [user]),
  cell: (user) => RichContent.table(['user'], [[user]]),
  records: (user) => RichContent.table(listHiding(user)),
  rows: (user) => RichContent.table(['user'], listHiding(listHiding(listHiding(user)))),
  values: (values) => RichContent.form({ type: 'object', properties: { label: {}, passwordHash: {} } }, { values }),
  node: (user) => RichContent.tree(listHiding(user)),
  metric: (user) => RichContent.metrics([user]),
  swatch: (user) => RichContent.swatches([user]),
  datum: (user) => RichContent.chart({ data: { values: [user] }, mark: 'bar' }),
  action: (user) => note().withActions([{ label: 'Go', tool: 'go', arguments: user }]),
  refresh: (user) => note().withRefresh({ tool: 'go', arguments: user }),
  context: (context) => ({ success: true, context }),
  result: (user) => ({ success: true, token: 'SECRET', toJSON: () => ({ success: true, context: user }) }),
  skillSuccess: (user) => skillSuccess('m', user),
  skillError: (user) => skillError('m', 'e', user),
  attach: (context) => attachRichContent({ success: true, context }, note()),
  withChart: (user) => skillSuccessWithChart('m', { data: { values: [] }, mark: 'bar' }, user),
  withTable: (user) => skillSuccessWithTable('m', ['a'], [[1]], user),
};

test.each(Object.entries(USERS))('what toJSON hides in %s is sent from no place', async (_, makeUser) => {
  const vitrine = new Vitrine();
  for (const [name, make] of Object.entries(PLACES)) vitrine.registerTool(name, {}, () => make(makeUser()));
  vitrine
    .template('users://{id}', 'user', '', () => json(makeUser()))
    .withMeta({ owner: makeUser() })
    .withList(() => [Object.assign(makeUser(), { uri: 'users://1' })])
    .add();
  vitrine
    .resource('x://a', 'a', '', () => text(''))
    .withMeta(makeUser())
    .add();
  const client = await connect(vitrine);
  const sent = {
    read: await read(client, 'users://1'),
    list: await client.listResources(),
    templates: await client.listResourceTemplates(),
  };
  for (const name of Object.keys(PLACES)) sent[name] = await call(client, name);
  for (const [name, result] of Object.entries(sent)) {
    expect(JSON.stringify(result), name).toContain('Ann');
    expect(JSON.stringify(result), name).not.toContain('SECRET');
  }
  expect(sent.attach._meta['mcp-vitrine/scene'].root.kind).toBe('markdown');
});

test("an image helper's options are read through their toJSON", async () => {
  const imageData = Uint8Array.of(1);
  const { context } = await skillSuccessWithImage('m', { imageData, key: 'SECRET', toJSON: () => ({ imageData }) });
  expect(Object.keys(context)).toEqual(['__rich__']);
});

test('a key that is not enumerable stays out, even where another record has it', () => {
  const hiding = Object.defineProperty({ a: 1 }, 'b', { value: 'SECRET' });
  for (const table of [RichContent.table([hiding, { b: 2 }]), RichContent.table(['a', 'b'], [hiding, { b: 2 }])]) {
    expect(table.toDict().rows).toEqual([
      [1, null],
      [null, 2],
    ]);
  }
});

test('a typed array with a toJSON of its own is read by it, and a Buffer is its numbers', () => {
  const key = Object.assign(Uint8Array.of(7), { toJSON: () => 'hidden' });
  expect(RichContent.table([{ key, bytes: Buffer.of(7) }]).toDict().rows).toEqual([['hidden', [7]]]);
});

test("a form's values are what JSON.stringify gives", () => {
  const key = fc.constantFrom('a', 'b', 'c');
  const hidden = (shown) => ({ secret: 'SECRET', toJSON: () => shown });
  const { record } = fc.letrec((tie) => ({
    plain: fc.oneof({ maxDepth: 3 }, fc.integer(), fc.constant(undefined), fc.array(tie('any')), tie('record')),
    any: fc.oneof(tie('plain'), tie('plain').map(hidden), fc.constant({ toJSON: (name) => `at ${name}` })),
    record: fc.dictionary(key, tie('any')),
  }));
  fc.assert(
    fc.property(fc.oneof(record, record.map(hidden)), (values) => {
      expect(JSON.stringify(RichContent.form({}, { values }).toDict().values)).toBe(JSON.stringify(values));
    }),
    { seed: 1 },
  );
});

test("an error's toJSON decides what is told of it", async () => {
  const failure = (form) => Object.assign(new Error('SECRET'), { toJSON: () => form });
  const vitrine = new Vitrine();
  vitrine.registerTool('helper', {}, () => skillError('m', failure({ code: 5 })));
  vitrine.registerTool('plain', {}, () => ({ success: false, error: failure({ message: '401', headers: 'SECRET' }) }));
  const client = await connect(vitrine);
  expect((await call(client, 'helper')).content[0].text).toBe('m\nError: {"code":5}');
  expect((await call(client, 'plain')).content[0].text).toBe('Error: 401');
});

test("a cell's toJSON gets its column's name", () => {
  expect(RichContent.table([{ pin: { toJSON: (key) => key } }]).toDict().rows).toEqual([['pin']]);
});
