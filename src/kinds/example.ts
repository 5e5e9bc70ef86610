// Each kind has examples, which the shared test suite, the demo and the manual's pictures all use.
import type { RichContent, RichContentKind } from '../rich-content/rich-content.ts';

/** Each kind's examples.ts exports a list of these as `examples`. They feed the shared suite, the demo and the docs. */
export interface Example {
  /** Lower case with hyphens. The first example of a kind is its picture in the docs. */
  name: string;
  content(): RichContent | Promise<RichContent>;
  /** Text that the model's summary must hold. */
  says: string[];
  /** Text that the drawn view must show. */
  shows: string[];
}

export async function examplesOf(kind: RichContentKind): Promise<Example[]> {
  return (await import(`./${kind}/examples.ts`)).examples;
}

/** Text that every kind must cope with. */
export const SAMPLES = {
  long: 'Subsurface scattering radius for the translucent_porcelain_teapot_lid_final_v27_approved material, as measured on the second pass',
  cjk: '東京の夜景レンダリング 渲染设置 렌더링',
  rtl: 'إعدادات الإضاءة في المشهد 12',
  markup: `<img src=x onerror="console.error('ran')"><script>console.error('ran')</script>&lt;"'`,
} as const;

/** An example for each sample text. `make` puts the text in every string that the kind has. */
export function textExamples(make: (text: string) => RichContent): Example[] {
  return Object.entries(SAMPLES).map(([name, text]) => ({
    name,
    content: () => make(text),
    says: [text.slice(0, 16)],
    shows: [text.slice(0, 16)],
  }));
}
