import type { RichContent, RichContentKind } from './rich-content.ts';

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
