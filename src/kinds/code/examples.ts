// Examples of code, diffs and logs, for the manual, the demo and the suite that every kind goes through.
import { RichContent } from 'mcp-vitrine';
import { type Example, textExamples } from '../example.ts';

const RENDER_LOG = `12:00:01 \x1b[32mINFO\x1b[0m  Loading \x1b[1mkitchen.blend\x1b[0m
12:00:02 DEBUG 14 objects, 0 errors in the scene
12:00:04 \x1b[33mWARN\x1b[0m  Texture \x1b[36mtiles_4k.png\x1b[0m is not a power of two
Frame 1:  10%\rFrame 1:  60%\rFrame 1: 100%
12:00:31 \x1b[31mERROR\x1b[0m Frame 2 failed
Traceback (most recent call last):
  File "render.py", line 12, in render
    samples = budget / len(lights)
ZeroDivisionError: division by zero
12:00:32 \x1b[32mINFO\x1b[0m  Wrote 1 of 2 frames
`;

const SOURCE = `import bpy

def render(scene, budget=4096):
    """Renders each frame,
    sharing the samples among the lights."""
    lights = [each for each in scene.objects if each.type == "LIGHT"]
    scene.cycles.samples = budget // max(1, len(lights))  # A dark scene has none.
    bpy.ops.render.render(animation=True)
`;

const PATCH = `diff --git a/render.py b/render.py
--- a/render.py
+++ b/render.py
@@ -11,3 +11,4 @@ def render(scene, budget=4096):
     lights = find_lights(scene)
-    samples = budget / len(lights)
+    # A dark scene has none.
+    samples = budget // max(1, len(lights))
     scene.cycles.samples = samples
`;

function renderLog(output: string): RichContent {
  // #region docs
  return RichContent.code(output, { language: 'log', title: 'Render' });
  // #endregion
}

function longLog(): RichContent {
  const line = (_: unknown, index: number): string =>
    index % 25_000 === 24_999 ? `ERROR Tile ${index + 1} timed out` : `INFO Tile ${index + 1} done`;
  return RichContent.code(Array.from({ length: 100_000 }, line).join('\n'), { language: 'log' });
}

export const examples: Example[] = [
  {
    name: 'log',
    content: () => renderLog(RENDER_LOG),
    says: ['1 error (5 lines), 1 warn, 2 info', '9: ZeroDivisionError: division by zero'],
    shows: ['ERROR Frame 2 failed', 'Frame 1: 100%', '10 lines'],
  },
  {
    name: 'python',
    content: () => RichContent.code(SOURCE, { language: 'python', title: 'render.py' }),
    says: ['(python): 8 lines', SOURCE.trimEnd()],
    shows: ['def render(scene, budget=4096):'],
  },
  {
    name: 'diff',
    content: () => RichContent.code(PATCH, { language: 'diff' }),
    says: ['render.py: +2 -1'],
    shows: ['1 file, +2 -1', '# A dark scene has none.'],
  },
  {
    name: 'large',
    content: longLog,
    says: ['25000: ERROR Tile 25000 timed out [4 like this', '99999: INFO Tile 99999 done'],
    shows: ['INFO Tile 1 done', '100,000 lines'],
  },
  { name: 'empty', content: () => RichContent.code(''), says: ['0 lines'], shows: ['no text'] },
  ...textExamples((text) => RichContent.code(text, { title: text })),
];
