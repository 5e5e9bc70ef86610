import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { settled, show } from '../../scripts/stage.ts';
import { startPreview } from '../../src/preview/server.ts';
import { openPage } from '../../test/support/browser.ts';
import { call, newClient, read, textOf } from '../../test/support/connect.ts';
import { scratchFolder } from '../../test/support/scratch.ts';

// Blender takes its Python from the first one on PATH, which must be the system's.
const env = { ...process.env, PATH: `/usr/bin:/bin:${process.env.PATH}` };
const small = { width: 96, samples: 2 };

async function sceneOf(name, scattered) {
  const path = join(await scratchFolder(), name);
  const script = ['--python-exit-code', '1', '--python', 'examples/blender/scripts/make_scene.py'];
  execFileSync(
    env.BLENDER ?? 'blender',
    ['--background', '--factory-startup', ...script, '--', path, String(scattered)],
    { env },
  );
  return path;
}

async function serve(scene) {
  const client = newClient('2025');
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: ['--import', 'tsx', 'examples/blender/server.ts', scene],
    env,
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const blenders = () =>
    spawnSync('pgrep', ['-P', String(transport.pid), 'blender'], { encoding: 'utf8' })
      .stdout.split('\n')
      .filter(Boolean);
  return { client, blenders, says: async (tool, args = {}) => textOf(await call(client, tool, args)) };
}

test('every tool and resource tells the truth about a .blend', async () => {
  const { client, says } = await serve(await sceneOf('a scene.blend', 3));
  expect(await says('get_scene_hierarchy')).toContain('  - Tête #1/2 (500 faces)\n    - Hat (33 faces)');
  expect(await says('list_materials')).toContain('- Tête #1/2 paint: #ff7c00');
  expect(await says('analyze_keyframes')).toMatch(/highest 1.5708 \(rotation_euler\[2\], frame 24\)/);
  expect(await says('analyze_keyframes', { object: 'Floor' })).toContain('The animated objects are: Tête #1/2');
  expect(await says('get_render_stats', small)).toMatch(/lowest \d\.\d+ \((No crowd|ViewLayer)\), highest \d\.\d+/);
  const shot = await call(client, 'screenshot', small);
  expect([textOf(shot).includes('96×54'), shot.content[1].type]).toEqual([true, 'image']);

  const { uri } = (await client.listResources()).resources.find(({ name }) => name === 'Tête #1/2');
  expect(JSON.parse((await read(client, uri))[0].text)).toMatchObject({ type: 'MESH', materials: ['Tête #1/2 paint'] });
  expect(JSON.parse((await read(client, 'blender://materials/Hat%20paint'))[0].text).textured).toBe(false);
  await expect(read(client, 'blender://objects/nope')).rejects.toThrow('not found');
});

test('a render reports progress, and cancelling it ends Blender', async () => {
  const { client, blenders } = await serve(await sceneOf('a.blend', 0));
  const [controller, steps] = [new AbortController(), []];
  const request = { name: 'render_frames', arguments: { count: 100, samples: 8 } };
  const rendering = client.callTool(request, { signal: controller.signal, onprogress: (step) => steps.push(step) });
  await expect.poll(() => steps[1]).toMatchObject({ progress: 1, total: 100 });
  expect(blenders()).toHaveLength(1);
  controller.abort();
  await expect(rendering).rejects.toThrow();
  await expect.poll(blenders, { timeout: 10_000 }).toEqual([]);
});

test('in the browser, 10,000 objects are searched, and the form starts a render', async () => {
  const { client } = await serve(await sceneOf('crowd.blend', 10_000));
  const preview = await startPreview((method, params) => client.request({ method, params }), 'blender');
  onTestFinished(preview.close);
  const page = await openPage();
  const tree = await show(page, preview.url, 'get_scene_hierarchy');
  await tree.getByRole('searchbox').fill('Cone 9999');
  await expect.poll(() => tree.locator('.tree-label').allInnerTexts()).toEqual(['Crowd', 'Cone 9999']);

  const form = await show(page, preview.url, 'render_settings');
  for (const [name, value] of Object.entries({ Frames: '2', Step: '11', Width: '96', Samples: '2' })) {
    await form.getByRole('spinbutton', { name }).fill(value);
  }
  await form.getByRole('button', { name: 'Render' }).click();
  await form.getByRole('grid').waitFor({ timeout: 90_000 });
  await settled(page, form);
  const sources = await form.locator('.gallery img').evaluateAll((images) => images.map((image) => image.src));
  expect(new Set(sources).size).toBe(2);
});

// GLTF_SAMPLE may name one more file to try.
test.each(['built', ...(process.env.GLTF_SAMPLE ? ['sample'] : [])])(
  'a %s glTF file is listed, charted and rendered',
  async (source) => {
    const { says } = await serve(source === 'built' ? await sceneOf('a.glb', 1) : process.env.GLTF_SAMPLE);
    expect(await says('get_scene_hierarchy')).toMatch(/\d+ faces/);
    expect(await says('analyze_keyframes')).toMatch(/"moving_curves":[1-9].*line marks/s);
    expect(await says('screenshot', small)).toContain('96×54');
  },
);

test('a damaged file is an error that names the cause', async () => {
  const path = join(await scratchFolder(), 'broken.blend');
  writeFileSync(path, 'not a scene');
  expect(await (await serve(path)).says('list_materials')).toMatch(/list_materials failed\nError: .*format/i);
});
