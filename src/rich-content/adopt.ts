import { MAX_NESTING } from '../base/limits.ts';
import type { Work } from '../base/work.ts';
import { parseContent, parsedContents } from '../content/parse.ts';
import { partsOf, type Shape } from '../data/reader/shape.ts';
import { measureContent } from '../kinds/form/server/withhold.ts';
import { builtInKinds } from './built-in-kinds.ts';

/** A dashboard around a value adds a few levels to its own. */
const MAX_DEPTH = MAX_NESTING - 8;

/**
 * For a shape that was just read from text. Its JSON values are valid and nobody else has them, so they become content
 * as they are. The copy that an author's values get cannot pause, and would double what they take.
 */
export function* adopted(shape: Shape): Work<Shape> {
  for (const part of partsOf(shape)) {
    if (part.kind !== 'json') continue;
    const content = { ...parseContent(builtInKinds, { ...part, value: null }).content, value: part.value };
    const { depth, ...footprint } = yield* measureContent(content);
    if (depth <= MAX_DEPTH) parsedContents.set(part, { content, size: footprint.bytes, ...footprint });
  }
  return shape;
}
