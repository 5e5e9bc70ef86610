import { blob, text, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { call, connect, textOf } from '../../test/support/connect.ts';
import { ballPng } from '../kinds/image/examples.ts';

test('there are no tools unless asked for', async () => {
  expect((await connect(new Vitrine())).getServerCapabilities().tools).toBeUndefined();
});

test.each(['stdio 2026', 'v1 stdio'])('over %s the model can list and read in bounded pages', async (route) => {
  const vitrine = new Vitrine({ resourceTools: true });
  for (let id = 0; id < 60; id++) vitrine.resource(`r://${id}`, 'r', 'About it', () => text('x'.repeat(30_000))).add();
  const padded = (size) => Buffer.concat([ballPng([0, 0, 0], 0, 4)], size);
  vitrine.template('img://{size}', 'img', '', ({ vars }) => blob(padded(vars.int('size')), 'image/png')).add();
  const client = await connect(vitrine, { route });
  const list = async (args) => textOf(await call(client, 'vitrine_list_resources', args));
  const read = (args) => call(client, 'vitrine_read_resource', args);

  const first = await list({});
  expect(first).toMatch(/^r:\/\/0 r: About it\n/);
  expect(await list({ cursor: /cursor "(.*)"/.exec(first)[1] })).toMatch(/^r:\/\/50 .*r:\/\/59 .*That is all/s);
  expect(await list({ templates: true })).toContain('img://{size}');
  expect(textOf(await read({ uri: 'r://1' }))).toMatch(/^x{20000}\n.*offset 20000/);
  expect(textOf(await read({ uri: 'r://1', offset: 20_000 }))).toBe('x'.repeat(10_000));
  expect((await read({ uri: 'img://300' })).content).toEqual([
    { type: 'image', data: padded(300).toString('base64'), mimeType: 'image/png' },
  ]);
  expect((await read({ uri: 'img://2000000' })).content[0].type).toBe('resource_link');
  expect(await read({ uri: 'r://nope' })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('not found') }],
  });
});
