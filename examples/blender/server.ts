// An MCP server over headless Blender. Usage: server.ts SCENE.blend (or .glb, .gltf)
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { McpServer, type ServerContext } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { json, NotFoundError, RichContent, type SkillResult, Vitrine } from 'mcp-vitrine';
import { z } from 'zod';
import { runSkill } from './blender.ts';

const scene = resolve(process.argv[2] ?? '');
if (!/\.(blend|glb|gltf)$/i.test(scene) || !existsSync(scene)) {
  console.error('Name an existing .blend, .glb or .gltf file.');
  process.exit(2);
}

const vitrine = new Vitrine();
const run = (skill: string, args: object, ctx: ServerContext): Promise<SkillResult> =>
  runSkill(scene, skill, args, ctx);

const quality = z.object({
  width: z.int().min(16).max(1920).default(480),
  samples: z.int().min(1).max(1024).default(16),
  transparent: z.boolean().default(false).meta({ title: 'Transparent background' }),
});
const frames = z.object({
  start: z.int().optional().meta({ title: 'First frame', description: "Default: the scene's first" }),
  count: z.int().min(1).max(100).default(4).meta({ title: 'Frames' }),
  step: z.int().min(1).default(1),
  ...quality.shape,
});

const tools = {
  render_frames: ['Renders frames, as a gallery with a table of their times', frames],
  screenshot: ["The camera's view of one frame", quality.extend({ frame: z.int().optional() })],
  get_render_stats: ['Renders each view layer alone, and charts the time that it took', quality],
  get_scene_hierarchy: ['Every object, under its collection and its parent', z.object({})],
  analyze_keyframes: ["Charts an object's animation curves", z.object({ object: z.string().optional() })],
  list_materials: ['Every material, as a swatch', z.object({})],
} as const;

for (const [name, [description, inputSchema]] of Object.entries(tools)) {
  vitrine.registerTool(name, { description, inputSchema, annotations: { readOnlyHint: true } }, (args, ctx) =>
    run(name, args, ctx),
  );
}

vitrine.registerTool('render_settings', { description: 'Asks the artist for settings, and renders with them' }, () =>
  RichContent.form(frames, { title: 'Render settings', submitTool: 'render_frames', submitLabel: 'Render' }),
);

for (const kind of ['objects', 'materials'] as const) {
  const describe = async (name: string | undefined, ctx: ServerContext): Promise<SkillResult['context']> => {
    const { success, error, context } = await run('describe', { kind, name }, ctx);
    if (!success) throw new Error(error ?? undefined);
    return context;
  };
  const names = async (ctx: ServerContext): Promise<string[]> => (await describe(undefined, ctx)).names as string[];
  vitrine
    .template(`blender://${kind}/{name}`, kind, `One of the scene's ${kind}`, async ({ vars, ctx }) => {
      const { found } = await describe(vars.get('name'), ctx);
      if (!found) throw new NotFoundError();
      return json(found);
    })
    .withMimeType('application/json')
    .withList(async ({ ctx }) => (await names(ctx)).map((name) => ({ name, vars: { name } })))
    .withComplete('name', async (typed, { ctx }) => (await names(ctx)).filter((name) => name.startsWith(typed)))
    .add();
}

serveStdio(() => vitrine.attach(new McpServer({ name: 'blender', version: '1.0.0' })));
