import type { OutputUnit } from '@cfworker/json-schema';
import type { Json } from '../../../base/json.ts';
import { stringOf } from '../../../base/json.ts';
import { count, oneLine } from '../../../base/text.ts';
import type { Schema } from '../schema.ts';
import type * as Validator from './engines/validator.ts';
import { type Entry, entryValue } from './entry.ts';

export type Problems = ReadonlyMap<number, string>;

/** Gives a function that finds what is wrong in a form, by entry key. Each fault goes on the innermost field. */
export function checker({ dereference, validate }: typeof Validator, root: Schema): (form: Entry) => Problems {
  const lookup = attempt(() => dereference(root)) ?? {};
  const draft = stringOf(root.$schema)?.includes('draft-04') ? '4' : '2020-12';

  function visit(entry: Entry, problems: Map<number, string>): void {
    const value = entryValue(entry);
    const before = problems.size;
    if (value != null || (entry.shape.type === 'union' && entry.children)) {
      for (const child of entry.children ?? []) visit(child, problems);
    }
    if (problems.size > before) return;
    const problem = entry.problem ?? (value === undefined ? entry.slot.required && 'Required.' : faultIn(value, entry));
    if (problem) problems.set(entry.key, problem);
  }

  function faultIn(value: Json, { shape }: Entry): string | undefined {
    if (value === null && shape.nullable) return undefined;
    const errors = attempt(() => validate(value, shape.schema, draft, lookup).errors) ?? [];
    return errors[0] && explain(errors[0], errors, shape.schema);
  }

  return (form) => {
    const problems = new Map<number, string>();
    visit(form, problems);
    return problems;
  };
}

/** A pattern or reference that cannot be checked here is left to the server. */
function attempt<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function explain({ keyword, error }: OutputUnit, all: OutputUnit[], schema: Schema): string {
  const limit = schema[keyword] as number;
  const format = stringOf(schema.format);
  const wrongForm = format && `Enter a valid ${format}.`;
  const messages: Record<string, string | undefined> = {
    minimum: `Must be at least ${limit}.`,
    maximum: `Must be at most ${limit}.`,
    exclusiveMinimum: `Must be more than ${limit}.`,
    exclusiveMaximum: `Must be less than ${limit}.`,
    multipleOf: `Must be a multiple of ${limit}.`,
    minLength: `Needs at least ${count(limit, 'character')}.`,
    maxLength: `Takes at most ${count(limit, 'character')}.`,
    minItems: `Needs at least ${count(limit, 'item')}.`,
    maxItems: `Takes at most ${count(limit, 'item')}.`,
    uniqueItems: 'The items must all differ.',
    format: wrongForm,
    pattern: wrongForm ?? `Must match ${oneLine(schema.pattern ?? '', 80)}`,
    type: schema.type === 'integer' ? 'Must be a whole number.' : undefined,
  };
  // The first error of a nested fault only says that there is one.
  return messages[keyword] ?? oneLine(all.length > 1 ? (all.at(-1)?.error ?? error) : error, 300);
}
