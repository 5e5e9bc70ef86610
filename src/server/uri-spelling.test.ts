import { json, Vitrine } from 'mcp-vitrine';
import { describe, expect, test } from 'vitest';
import { call, connect, read, watch } from '../../test/support/connect.ts';

function echoing(...templates) {
  const vitrine = new Vitrine({ resourceTools: true });
  for (const template of templates) vitrine.template(template, 't', '', ({ vars }) => json([template, vars])).add();
  return vitrine;
}

const answer = async (client, uri) => JSON.parse((await read(client, uri))[0].text);

describe.each(['stdio 2026', 'http 2025 stateless', 'v1 stdio'])('over %s', (route) => {
  test('a template that is not filled in is refused as one', async () => {
    const templates = [
      'x://a/{id}',
      'x://b/{id}/{rest*}{?page,q}',
      'x://c{?q}',
      'x://{host}:{port}',
      'file:///{+path}',
    ];
    const client = await connect(echoing(...templates), { route });
    for (const uri of [...templates, 'x://b/7/{rest*}', 'x://b/7/8{?page,q}', 'x://b/7/8?q={q}', 'file:///a/{path}']) {
      await expect(read(client, uri), uri).rejects.toMatchObject({
        code: -32602,
        message: expect.stringContaining(`${uri} is a URI template`),
      });
    }
    expect(await call(client, 'vitrine_read_resource', { uri: 'x://a/{id}' })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('Fill in its variables: id.') }],
    });
    for (const [uri, id] of [
      ['x://a/%7Bid%7D', '{id}'],
      ['x://a/{"id":1}', '{"id":1}'],
      ['x://a/{3F2504E0-4F89}', '{3F2504E0-4F89}'],
    ]) {
      expect(await answer(client, uri)).toEqual(['x://a/{id}', { id }]);
    }
  });

  test("a file URI's host is in any case where a template spells it, and as written where a variable takes it", async () => {
    const [named, absolute, any] = ['file://nas/{+path}', 'file:///{+path}', 'file://{+path}'];
    const client = await connect(echoing(named, absolute, any), { route });
    for (const [uri, template, path] of [
      ['file://NAS/A', named, 'A'],
      ['file://localhost/A', absolute, 'A'],
      ['file:/A', absolute, 'A'],
      ['file://Other/x/../A', any, 'Other/A'],
    ]) {
      expect(await answer(client, uri), uri).toEqual([template, { path }]);
    }
  });
});

test('a subscription under file:// is to the file that its URI reads', async () => {
  const vitrine = echoing('file://{+path}', 'file://nas/{+path}');
  const uris = ['file://README.md', 'file://readme.md', 'file://Sub/a', 'file://NAS/a'];
  const heard = await watch(await connect(vitrine, { route: 'stdio 2025' }), uris);
  for (const uri of ['file://sub/a', 'file://README.md', 'file://readme.md', 'file://nas/a'])
    vitrine.notifyUpdated(uri);
  await expect.poll(() => heard.updated).toEqual(['file://README.md', 'file://readme.md', 'file://NAS/a']);
});
