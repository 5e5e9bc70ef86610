// Examples for the shared test suite and the demo. The first is the picture in the manual.
import { RichContent } from 'mcp-vitrine';
import { z } from 'zod';
import { type Example, textExamples } from '../example.ts';

function settings(): RichContent {
  // #region docs
  return RichContent.form(
    z.object({
      name: z.string().min(1),
      engine: z.enum(['Cycles', 'Eevee']).default('Cycles'),
      samples: z.int().min(1).max(512).default(64),
      background: z.string().meta({ format: 'color' }).default('#1d3557'),
      passes: z.array(z.enum(['Depth', 'Normal', 'Mist'])).default(['Depth']),
      denoise: z.boolean().default(true),
    }),
    { title: 'Render settings', values: { name: 'kitchen_v3' }, submitTool: 'render', submitLabel: 'Render' },
  );
  // #endregion
}

const nested = z.object({
  due: z.iso.date().optional(),
  starts: z.iso.datetime().nullable(),
  notes: z.string().max(2000).optional().describe('For whoever runs the job'),
  camera: z.object({
    lens: z.number().positive().default(50),
    position: z.tuple([z.number(), z.number(), z.number()]).default([0, -4, 1.5]),
  }),
  output: z.discriminatedUnion('format', [
    z.object({ format: z.literal('png'), depth: z.literal([8, 16]) }),
    z.object({ format: z.literal('jpeg'), quality: z.int().min(0).max(100) }),
  ]),
  tags: z.array(z.string()).default(['final']),
  extra: z.record(z.string(), z.number()).optional(),
});

export const examples: Example[] = [
  {
    name: 'settings',
    content: settings,
    says: ['calls render', '- samples: integer from 1 up to 512; now 64'],
    shows: ['Samples', 'Denoise'],
  },
  {
    name: 'nested',
    content: () => RichContent.form(nested),
    says: ['to the chat', 'camera: object with lens, position'],
    shows: ['Lens', 'Depth'],
  },
  {
    name: 'empty',
    content: () => RichContent.form({ type: 'object', properties: {} }, { title: 'Go ahead?' }),
    says: ['0 fields'],
    shows: ['Submit'],
  },
  ...textExamples((text) =>
    RichContent.form(
      {
        properties: {
          [text]: { type: 'string', description: text, default: text },
          choice: { title: text, enum: [text], default: text },
        },
      },
      { title: text, submitLabel: text },
    ),
  ),
];
