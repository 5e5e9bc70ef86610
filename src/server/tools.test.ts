import { type } from 'arktype';
import { RichContent, skillError, skillSuccess, skillSuccessWithTable, Vitrine } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { z as z3 } from 'zod/v3';
import { APPS, call, connect, handleOf, ROUTES, read, textOf } from '../../test/support/connect.ts';
import { ballPng } from '../kinds/image/examples.ts';

const objects = () =>
  skillSuccessWithTable(
    'Objects',
    ['Name', 'Faces'],
    [
      ['Floor', 1],
      ['Teapot', 6320],
    ],
    { scene: 'Main' },
  );

describe.each(ROUTES)('over %s', (route) => {
  test('the server declares MCP Apps, and its page the display modes', async () => {
    const vitrine = new Vitrine();
    vitrine.registerTool('a', {}, () => RichContent.markdown('A'));
    const client = await connect(vitrine, { route });
    expect(client.getServerCapabilities().extensions).toEqual(APPS.extensions);
    const [listed] = (await client.listResources()).resources;
    for (const { _meta } of [listed, ...(await read(client, listed.uri))])
      expect(_meta.ui.availableDisplayModes).toEqual(['inline', 'fullscreen']);
  });

  test('a tool names the viewer, which is served now and at older URIs', async () => {
    const vitrine = new Vitrine();
    vitrine.registerTool('a', { title: 'A', _meta: { mine: 1, ui: { visibility: ['model'] } } }, objects);
    const client = await connect(vitrine, { route });
    const { tools } = await client.listTools();
    const { resourceUri } = tools[0]._meta.ui;
    expect(resourceUri).toMatch(/^ui:\/\/vitrine\/viewer-[0-9a-f]{12}\.html$/);
    expect(tools[0]).toMatchObject({
      title: 'A',
      _meta: { mine: 1, ui: { visibility: ['model'] }, 'ui/resourceUri': resourceUri },
    });
    expect(
      tools.slice(1).map(({ name, annotations, _meta }) => [name, annotations.readOnlyHint, _meta?.ui.visibility]),
    ).toEqual([
      ['vitrine_read_result', true, undefined],
      ['vitrine_show_result', true, undefined],
      ['vitrine_view', true, ['app']],
    ]);
    for (const uri of [resourceUri, 'ui://vitrine/viewer-000000000000.html']) {
      const [page] = await read(client, uri);
      expect([page.uri, page.mimeType, page.text.slice(0, 15)]).toEqual([
        uri,
        'text/html;profile=mcp-app',
        '<!doctype html>',
      ]);
    }
  });

  test('a rich result is a summary for the model and a view in _meta', async () => {
    const vitrine = new Vitrine();
    vitrine.registerTool('a', {}, objects);
    vitrine.registerTool('printed', {}, () => JSON.parse(JSON.stringify({ ...objects(), prompt: 'Pick one' })));
    const client = await connect(vitrine, { route });
    const result = await call(client, 'a');
    const handle = handleOf(result);
    expect(textOf(result).split('\n').slice(0, 9)).toEqual([
      'Objects',
      'Context: {"scene":"Main"}',
      '',
      'Table: 2 rows, 2 columns.',
      '- Name: text',
      '- Faces: number',
      'Name | Faces',
      'Floor | 1',
      'Teapot | 6320',
    ]);
    expect(result.structuredContent).toBeUndefined();
    expect(result._meta['mcp-vitrine/scene']).toMatchObject({ handle, root: { kind: 'table', view: { total: 2 } } });
    expect(textOf(await call(client, 'vitrine_read_result', { handle, search: 'tea' }))).toContain('Teapot | 6320');
    expect((await read(client, `vitrine://results/${handle}`))[0].text).toContain('Floor | 1');

    const printed = await call(client, 'printed');
    expect(printed._meta['mcp-vitrine/scene'].root).toEqual(result._meta['mcp-vitrine/scene'].root);
    expect(textOf(printed)).toContain('Next: Pick one');
  });

  test('failures, plain results and output schemas', async () => {
    const vitrine = new Vitrine({ onError: () => {} });
    const plain = { content: [{ type: 'text', text: 'as is' }], _meta: { mine: 1 } };
    const outputSchema = z.object({ scene: z.string() });
    vitrine.registerTool('plain', {}, () => plain);
    vitrine.registerTool('failed', { outputSchema }, () => skillError('No scene', 'ENOENT', { tried: 2 }));
    vitrine.registerTool('typed', { outputSchema }, objects);
    vitrine.registerTool('mistyped', { outputSchema }, () => skillSuccess('', { scene: 1 }));
    vitrine.registerTool('ragged', {}, () => RichContent.table(['a', 'b'], [[1]]));
    vitrine.registerTool('nothing', {}, () => undefined);
    const client = await connect(vitrine, { route });
    expect(await call(client, 'plain')).toMatchObject(plain);
    expect((await call(client, 'typed')).structuredContent).toEqual({ scene: 'Main' });
    const failures = {
      failed: 'No scene\nError: ENOENT\nContext: {"tried":2}',
      mistyped: 'Invalid structured content',
      ragged: 'row 1 has 1 cell, not 2',
      nothing: 'returned undefined',
    };
    for (const [name, message] of Object.entries(failures)) {
      expect(await call(client, name)).toMatchObject({
        isError: true,
        content: [{ text: expect.stringContaining(message) }],
      });
    }
  });

  test.each([
    ['Zod', z.object({ n: z.number() })],
    ['a Zod shape', { n: z.number() }],
    ['ArkType', type({ n: 'number' })],
    ...(route.startsWith('v1') ? [['a Zod 3 shape', { n: z3.number() }]] : []),
  ])('arguments are described and checked by %s', async (_, inputSchema) => {
    const vitrine = new Vitrine();
    vitrine.registerTool('a', { inputSchema }, ({ n }, ctx) => skillSuccess(`${n + 1} ${ctx.mcpReq.signal.aborted}`));
    const client = await connect(vitrine, { route });
    expect((await client.listTools()).tools[0].inputSchema).toMatchObject({ properties: { n: { type: 'number' } } });
    expect(textOf(await call(client, 'a', { n: 1 }))).toBe('2 false');
    expect((await call(client, 'a', { n: 'x' })).isError).toBe(true);
  });

  test('tools added or removed later reach a connected client', async () => {
    const vitrine = new Vitrine();
    const first = vitrine.registerTool('first', {}, objects);
    const client = await connect(vitrine, { route });
    vitrine.registerTool('second', {}, objects);
    first.remove();
    const names = (await client.listTools()).tools.map(({ name }) => name);
    expect(names.filter((name) => !name.startsWith('vitrine_'))).toEqual(['second']);
    expect(() => vitrine.registerTool('second', {}, objects)).toThrow('already registered');
  });

  test('image bytes go to the model only where nobody else would see them, or on request', async () => {
    const vitrine = new Vitrine();
    const inputSchema = z.object({ size: z.number(), showModel: z.boolean().optional() });
    vitrine.registerTool('a', { inputSchema }, ({ size, showModel }) =>
      RichContent.image(Buffer.concat([ballPng([0, 0, 0], 0, 4)], size), 'image/png', { showModel }),
    );
    const [withApps, without] = [
      await connect(vitrine, { route, capabilities: APPS }),
      await connect(vitrine, { route }),
    ];
    const types = async (client, args) => (await call(client, 'a', args)).content.map((block) => block.type);
    // A stateless 2025 server cannot know what its client declared.
    expect(await types(withApps, { size: 900 })).toEqual(route.includes('stateless') ? ['text', 'image'] : ['text']);
    expect(await types(withApps, { size: 900, showModel: true })).toEqual(['text', 'image']);
    expect(await types(without, { size: 1_000_000 })).toEqual(['text', 'image']);
    const [, link] = (await call(without, 'a', { size: 1_200_000 })).content;
    expect(link).toMatchObject({ type: 'resource_link', mimeType: 'image/png', size: 1_200_000 });
    expect((await read(without, link.uri))[0].blob).toHaveLength(1_600_000);
  });
});
