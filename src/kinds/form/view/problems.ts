// Puts each fault beside the field that it is about.

import type { Json } from '../../../base/json.ts';
import { type Fault, faultsOf, type Judge, REQUIRED } from './check/faults.ts';
import type { Field } from './state/field.ts';

/** Messages, by field id. */
export type Problems = ReadonlyMap<string, string>;

/** A form is refused only if a field has no value that stands for what it shows, or the schema refuses the whole. */
export function problemsIn(form: Field, judge: Judge): Problems {
  const problems = new Map(ownFaults(form));
  const isMarked = (field: Field): boolean => problems.has(field.slot.id) || (field.children ?? []).some(isMarked);

  function mark(field: Field, value: Json): void {
    const located = faultsOf(value, field.slot.schema, judge).map((fault) => locate(field, fault));
    // An inner fault says more than one that it causes further out.
    for (const { target, message } of located.sort((one, other) => other.depth - one.depth)) {
      const branch = target.control === 'union' ? target.children?.[0] : undefined;
      if (branch?.value !== undefined) mark(branch, branch.value);
      if (!isMarked(target)) problems.set(target.slot.id, message);
    }
  }

  if (form.value !== undefined) mark(form, form.value);
  else if (problems.size === 0) problems.set(form.slot.id, REQUIRED);
  return problems;
}

function ownFaults(field: Field): [id: string, message: string][] {
  const isLeftOut = field.control === 'group' && !field.included;
  const inner = isLeftOut ? [] : (field.children ?? []).flatMap(ownFaults);
  return inner.length === 0 && field.fault ? [[field.slot.id, field.fault]] : inner;
}

/** The innermost field on a fault's path. What is left of the path, as inside a JSON field, goes into the message. */
export function locate(field: Field, { path, message }: Fault): { target: Field; message: string; depth: number } {
  const [step, ...rest] = path;
  const inner = step === undefined ? undefined : memberOf(field, step);
  if (inner) return locate(inner, { path: rest, message });
  const place = path.map((each) => (field.control === 'checks' ? `Item ${Number(each) + 1}` : each)).join('.');
  return { target: field, message: place ? `${place}: ${message}` : message, depth: field.slot.path.length };
}

export function memberOf(field: Field, step: string): Field | undefined {
  const [branch] = field.children ?? [];
  if (field.control === 'union') return branch && memberOf(branch, step);
  return field.children?.find(({ slot }) => slot.path.at(-1) === step);
}
