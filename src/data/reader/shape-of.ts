// The reader's way in. It tries a text as each thing that it may be: several files, JSON, fenced blocks, HTML or
// delimited rows.
import type { Work } from '../../base/work.ts';
import { finished } from './finish.ts';
import { htmlShape } from './html/html-shape.ts';
import { jsonShape } from './json/json-shape.ts';
import { valueShape } from './json/value-shape.ts';
import { isPlainlyLog, SNIFFED_LENGTH, textShape } from './logs-and-diffs.ts';
import { partsOf, type Shape, together, withCaution } from './shape.ts';
import { csvShape } from './text/csv-shape.ts';
import { isAligned } from './text/drawn-columns.ts';
import { fencedShape, filesShape, withoutLineNumbers } from './text/sections.ts';

const ALIGNED =
  'Its lines are aligned by spaces, but are not read as a table, since no rule under a header shows where all the columns are.';

const DATA_NAME = /\.[ctp]sv$|\.tab$/i;

/** What a value is, or what a text holds. `name` is that of the text's file, if it has one. */
export function* shapeOf(value: unknown, name?: string): Work<Shape> {
  if (typeof value !== 'string') return yield* finished(yield* valueShape(value, readText));
  const shape = yield* dataIn(value, name);
  if (shape && shape.kind !== 'code') return shape;
  const text = textShape(value);
  return text.language ? text : { ...text, remark: shape?.remark };
}

/** Nothing for plain text, and code for text that only looks like data. */
export function* dataIn(text: string, name?: string): Work<Shape | undefined> {
  const shape = yield* readText(text, name);
  return shape && (yield* finished(shape));
}

function* readText(given: string, name = ''): Work<Shape | undefined> {
  const text = given.replace(/^\ufeff/, '');
  const numbered = yield* withoutLineNumbers(text);
  if (!numbered) return yield* readFormat(text, name);
  const shape = yield* readFormat(numbered.text, name);
  const parts = shape ? partsOf(shape) : [];
  // Whoever reads anything but a table may need its line numbers.
  if (!parts.some(({ kind }) => kind === 'table')) return shape?.kind === 'code' ? { ...shape, text } : undefined;
  if (numbered.firstLine <= 1) return shape;
  const caution = `The rows are only a part: the text starts at line ${numbered.firstLine} of its file.`;
  return together(parts.map((part) => (part.kind === 'table' ? withCaution(part, caution) : part)));
}

function* readFormat(text: string, name: string): Work<Shape | undefined> {
  const isDiff = textShape(text).language === 'diff';
  const isData = DATA_NAME.test(name);
  return (
    (yield* filesShape(text, readText)) ??
    (yield* jsonShape(text, readText)) ??
    (yield* fencedShape(text, readText)) ??
    (isDiff ? undefined : yield* htmlShape(text)) ??
    (isDiff || (!isData && isPlainlyLog(text)) ? undefined : yield* csvShape(text, isData)) ??
    (isAligned(text.slice(0, SNIFFED_LENGTH)) ? { kind: 'code', text, remark: ALIGNED } : undefined)
  );
}
