// Written against the release, and never to be changed: it calls every export that needs no client.
import { deepEqual, equal, ok, rejects, throws } from 'node:assert/strict';
import * as root from 'mcp-vitrine';
import { diskStore, file } from 'mcp-vitrine/node';
import { pngRenderer } from 'mcp-vitrine/png';
import { redisBus, redisStore } from 'mcp-vitrine/redis';
import { z } from 'zod';

const { RichContent, RichContentKind, uriTemplate } = root;
const [folder] = process.argv.slice(2);
const bytes = Uint8Array.of(1, 2, 3);
const image = RichContent.image(bytes, 'image/gif', { alt: 'A', showModel: true });
const imageDict = { kind: 'image', data: 'AQID', mime: 'image/gif', alt: 'A', showModel: true };
const spec = { data: { values: [{ a: 1 }] }, mark: 'bar', encoding: { x: { field: 'a', type: 'quantitative' } } };
const schema = { type: 'object', properties: { pin: { type: 'string', format: 'password' } } };
const form = { title: 'F', values: { pin: '1234' }, submitTool: 'save', submitLabel: 'Go' };
const nodes = [{ label: 'a', detail: 'd', children: [{ label: 'b' }] }];
const actions = [{ label: 'Hide', tool: 'hide', arguments: { soft: true } }];
const metric = { label: 'a', value: 1, unit: 's', delta: -2 };

for (const [content, dict] of [
  [RichContent.chart(spec), { kind: 'chart', spec }],
  [
    RichContent.table(['a'], [['1,200']], { title: 'T' }),
    { kind: 'table', headers: ['a'], rows: [['1,200']], title: 'T' },
  ],
  [
    RichContent.table([{ a: new Date(0), b: 2n ** 64n }, { c: Number.NaN }]),
    {
      kind: 'table',
      headers: ['a', 'b', 'c'],
      rows: [
        ['1970-01-01T00:00:00.000Z', '18446744073709551616', null],
        [null, null, 'NaN'],
      ],
    },
  ],
  [image, imageDict],
  [RichContent.image(bytes.buffer), { kind: 'image', data: 'AQID', mime: 'image/png' }],
  [
    RichContent.gallery([image, imageDict], { title: 'G' }),
    { kind: 'gallery', images: [imageDict, imageDict], title: 'G' },
  ],
  [RichContent.form(schema, form), { kind: 'form', schema, ...form }],
  [RichContent.tree(nodes, { title: 'T' }), { kind: 'tree', nodes, title: 'T' }],
  [
    RichContent.swatches([{ label: 'a', color: 'red', image, detail: 'd' }], { title: 'S' }),
    { kind: 'swatches', items: [{ label: 'a', color: 'red', image: imageDict, detail: 'd' }], title: 'S' },
  ],
  [RichContent.metrics([metric]), { kind: 'metrics', items: [metric] }],
  [
    RichContent.markdown('a').withActions(actions).withRefresh({ tool: 'again' }),
    { kind: 'markdown', text: 'a', actions, refresh: { tool: 'again' } },
  ],
  [
    RichContent.dashboard([image.withSpan(2)], { title: 'D', columns: 3 }),
    { kind: 'dashboard', components: [{ ...imageDict, span: 2 }], title: 'D', columns: 3 },
  ],
]) {
  deepEqual(content.toDict(), dict);
  deepEqual(JSON.parse(JSON.stringify(RichContent.fromDict(dict))), dict);
  ok(Object.values(RichContentKind).includes(content.kind));
}
equal(RichContentKind.Swatches, 'swatches');
equal(RichContent.form(z.object({ n: z.number() })).toDict().schema.properties.n.type, 'number');
equal((await RichContent.imageFromFile(new URL(import.meta.url), 'image/png')).toDict().alt, 'library.js');
throws(() => RichContent.table(['a', 'b'], [[1]]), TypeError);

const done = { success: true, message: 'm', prompt: null, error: null };
deepEqual(root.skillSuccess('m', { n: 1 }), { ...done, context: { n: 1 } });
deepEqual(root.skillError('m', new Error('e')), { ...done, success: false, error: 'e', context: {} });
deepEqual(root.attachRichContent(root.skillSuccess('m'), image).context.__rich__, imageDict);
deepEqual(root.skillSuccessWithChart('m', spec, { n: 1 }).context.__rich__.spec, spec);
deepEqual(Object.keys(root.skillSuccessWithTable('m', ['a'], [[1]], { title: 'T', n: 1 }).context), ['n', '__rich__']);
deepEqual(
  (await root.skillSuccessWithImage('m', { imageData: bytes, mime: 'image/gif', alt: 'A', showModel: true })).context
    .__rich__,
  imageDict,
);
throws(() => root.skillSuccessWithTable('m', ['a', 'b'], [[1]]), TypeError);
await rejects(root.skillSuccessWithImage('m', {}), TypeError);
await rejects(root.skillSuccessWithImage('m', { imagePath: `${folder}/gone.png` }), { code: 'ENOENT' });

const template = uriTemplate('shop://{id}{/tags*}{?page,rest*}');
const vars = template.match('shop://7/a/b?page=2&x=y');
deepEqual(
  [vars.get('id'), vars.int('page'), vars.list('tags'), { ...vars.map('rest') }, vars.has('page'), vars.lookup('id')],
  ['7', 2, ['a', 'b'], { x: 'y' }, true, '7'],
);
deepEqual(vars.parse(z.object({ id: z.coerce.number() })), { id: 7 });
equal(template.expand(vars.toJSON()), 'shop://7/a/b?page=2&x=y');
equal(String(template), 'shop://{id}{/tags*}{?page,rest*}');
throws(() => template.match('shop://x').int('id'), root.InvalidVarsError);
throws(() => uriTemplate('{'), SyntaxError);

deepEqual(
  [root.MIME_TEXT, root.MIME_BLOB, root.MIME_JSON],
  ['text/plain', 'application/octet-stream', 'application/json'],
);
deepEqual(
  [root.NotFoundError, root.NoContentError, root.TemplateMismatchError].map((Class) => String(new Class('m'))),
  ['NotFoundError: m', 'NoContentError: m', 'TemplateMismatchError: m'],
);
await rejects(file(`${folder}/gone`), root.NotFoundError);

const stored = { format: 1, owner: null, expiresAt: Date.now() + 60_000, bytes: 9, content: imageDict };
for (const store of [root.memoryStore({ maxBytes: 1e6 }), diskStore(folder, { maxBytes: 1e6 })]) {
  await store.put('a'.repeat(32), stored);
  deepEqual(await store.get('a'.repeat(32)), stored);
}
deepEqual([typeof redisStore, typeof redisBus], ['function', 'function']);
equal(Buffer.from(await pngRenderer({ fontFamily: 'DejaVu Sans' })(spec)).toString('latin1', 1, 4), 'PNG');

console.log('It all holds.');
