// The last step of reading, which is the same for tables from any source.
import type { Json, JsonObject } from '../../base/json.ts';
import { jsonLength } from '../../base/json-length.ts';
import { clip } from '../../base/text.ts';
import type { Work } from '../../base/work.ts';
import { cellText } from '../values/text.ts';
import { withPartCautions } from './partial-rows.ts';
import { MAX_FACTS_LENGTH, partsOf, type Shape, type TableShape, together } from './shape.ts';
import { withoutTotals } from './totals/totals.ts';

const SEE_NEXT_PART = 'in the next part';
/** What is left of the facts' room for the others, however long the caution. */
const MAX_CAUTION_LENGTH = 500;

/** Sets totals aside, and goes on as `withNotices` does. */
export function* finished(shape: Shape): Work<Shape> {
  return withNotices(yield* withoutAnyTotals(shape));
}

/**
 * Cautions each table whose rows seem to be only a part, by its own words or by notices from elsewhere in its result.
 * Facts that are too long for a summary then move into a text of their own below their table.
 */
export function withNotices(shape: Shape, notices?: unknown[], others?: Shape[]): Shape {
  return fitted(withPartCautions(shape, notices, others));
}

function* withoutAnyTotals(shape: Shape): Work<Shape> {
  if (shape.kind !== 'dashboard') return shape.kind === 'table' ? yield* withoutTotals(shape) : shape;
  const components: Shape[] = [];
  for (const part of shape.components) components.push(yield* withoutAnyTotals(part));
  return { ...shape, components };
}

function fitted(shape: Shape): Shape {
  const parts = partsOf(shape).flatMap((part) => {
    if (part.kind === 'table') return withFactsThatFit(part);
    return part.kind === 'dashboard' ? fitted(part) : part;
  });
  return shape.kind === 'dashboard' ? { ...shape, components: parts } : (together(parts) as Shape);
}

function withFactsThatFit(table: TableShape): Shape[] {
  const lengthOf = (value: Json): number => jsonLength(value, MAX_FACTS_LENGTH);
  if (!table.facts || lengthOf(table.facts) <= MAX_FACTS_LENGTH) return [table];
  const { caution, ...others } = table.facts;
  const facts: JsonObject = caution ? { caution: clip(cellText(caution), MAX_CAUTION_LENGTH) } : {};
  const moved: [string, Json][] = caution && facts.caution !== caution ? [['caution', caution]] : [];
  const shortestFirst = Object.entries(others).sort(([, one], [, other]) => lengthOf(one) - lengthOf(other) || 0);
  for (const [key, value] of shortestFirst) {
    if (lengthOf({ ...facts, [key]: value, more: SEE_NEXT_PART }) <= MAX_FACTS_LENGTH) facts[key] = value;
    else moved.push([key, value]);
  }
  const linesOf = ([key, value]: [string, Json]): string[] =>
    (Array.isArray(value) ? value : [value]).map((item) => (key === 'notes' ? '' : `${key}: `) + cellText(item));
  const title = table.title ? `Notes on ${table.title}` : 'Notes';
  return [
    { ...table, facts: { ...facts, more: SEE_NEXT_PART } },
    { kind: 'code', title, text: moved.flatMap(linesOf).join('\n') },
  ];
}
