// Puts each fault beside the field that it is about, whether the page found it or the tool's error names it.
import { type Json, listOf, objectOf, stringOf } from '../../../base/json.ts';
import { literalPattern } from '../../../base/text.ts';
import { type Fault, faultsOf, type Judge, REQUIRED } from './check/faults.ts';
import { describePattern } from './check/texts.ts';
import { allFields, type Field } from './state/field.ts';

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

// Finds the fields that a tool's validation error is about. Such an error is only text, which each SDK writes its way.

const SDK_LEAD = /Invalid arguments for tool \S+: /;
const PYDANTIC_LEAD = /\d+ validation errors? for .*\n/;
const PYDANTIC_FAULT = /^(?:(\S.*)\n)? {2}(?:Value error, |Assertion failed, )?(\S[\s\S]*?) \[type=.*$/gm;
const AJV_FAULT = /(?:^|, )data(\/.*?)? must (.*?)(?=, data(?:\/.*?)? must |$)/gs;
const RAW_PATTERN = /(?:Invalid string: must|String should) match pattern (?:\/(.*)\/[a-z]*|'(.*)')/;

export interface ToolFaults {
  marks: Problems;
  /** Those that are about no field of the form. */
  others: string[];
}

/** Nothing if the text is not a validation error. */
export function toolFaults(text: string, form: Field): ToolFaults | undefined {
  const faults = faultsIn(text, form);
  if (faults.length === 0) return undefined;
  const marks = new Map<string, string>();
  const others: string[] = [];
  for (const { path, message } of faults) {
    const found = locate(form, { path: pathInForm(path, form), message: inPlainWords(message) });
    const target = (found.target.control === 'union' && found.target.children?.[0]) || found.target;
    if (target.slot.path.length === 0 && target.control === 'group') others.push(found.message);
    else if (!marks.has(target.slot.id)) marks.set(target.slot.id, found.message);
  }
  return { marks, others };
}

function faultsIn(text: string, form: Field): Fault[] {
  const pydantic = after(PYDANTIC_LEAD, text);
  if (pydantic) {
    const lines = pydantic.replace(/^ {4}For further information.*\n?/gm, '');
    return [...lines.matchAll(PYDANTIC_FAULT)].map(([, place, message = '']) => ({ path: steps(place), message }));
  }
  const listed = after(SDK_LEAD, text);
  const issues = zodIssues(listed ?? text);
  if (issues.length > 0 || !listed) return issues;
  if (listed.search(AJV_FAULT) === 0) return ajvFaults(listed);
  const places = allFields(form).map(({ slot }) => slot.path.join('.') || 'value');
  // Version 1 of the SDK sends the error's code too.
  const isTrailing = /MCP error -32602: Input validation/.test(text) && !leadingPlace(places).test(listed);
  return isTrailing ? withPlaceLast(listed) : withPlaceFirst(listed, places);
}

function after(lead: RegExp, text: string): string | undefined {
  const found = lead.exec(text);
  return found ? text.slice(found.index + found[0].length) : undefined;
}

/** The message of a ZodError is its issues as JSON. Early SDKs pass it on, as does a tool that parses for itself. */
function zodIssues(text: string): Fault[] {
  try {
    const issues = listOf(JSON.parse(text) as Json).map(objectOf);
    if (!issues.every(({ path, message }) => Array.isArray(path) && stringOf(message))) return [];
    return issues.map(({ path, message }) => ({ path: listOf(path).map(String), message: String(message) }));
  } catch {
    return [];
  }
}

/** A run such as `data/items/0/size must be >= 5, data must have …`, from a tool whose schema is JSON Schema. */
function ajvFaults(text: string): Fault[] {
  return [...text.matchAll(AJV_FAULT)].map(([, pointer = '', demand = '']) => {
    const [, pattern] = /^match pattern "(.*)"$/s.exec(demand) ?? [];
    const [, ...path] = pointer.split('/').map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
    return { path, message: pattern === undefined ? `Must ${demand}.` : describePattern(pattern) };
  });
}

/** Lines such as `Too small at items[0].size`. */
function withPlaceLast(text: string): Fault[] {
  return text.split('\n').map((line) => {
    const [, message = line, place] = /^(.*) at (?!least |most )(.+)$/.exec(line) ?? [];
    return { path: steps(place?.replace(/\[(\d+)\]/g, '.$1')), message };
  });
}

/** A run such as `items.0.size: Too small, name: Required`. Messages hold commas and colons too. */
function withPlaceFirst(text: string, places: string[]): Fault[] {
  const place = leadingPlace(places);
  return text.split(new RegExp(`[,;] (?=${place.source.slice(1)})`)).map((part) => {
    const [lead = ''] = place.exec(part) ?? [];
    return { path: steps(lead.slice(0, -2)), message: part.slice(lead.length) };
  });
}

/** The place of a field or of something inside it, or else any name that comes before the start of a sentence. */
function leadingPlace(places: string[]): RegExp {
  const known = [...new Set(places)].map(literalPattern);
  return new RegExp(`^(?:(?:${known.join('|')})(?:\\.[^:]+)?|[a-z_][\\w.]*(?=: [A-Z])): `);
}

function steps(place: string | undefined): string[] {
  return place ? place.split('.') : [];
}

/** A name may hold dots, and Pydantic puts the name of a union's branch into the path. */
function pathInForm(path: string[], field: Field): string[] {
  for (let length = 1; length <= path.length; length++) {
    const name = path.slice(0, length).join('.');
    const member = memberOf(field, name);
    if (member) return [name, ...pathInForm(path.slice(length), member)];
  }
  const [branch] = field.children ?? [];
  const isWrapped = field.slot.path.length === 0 && field.control !== 'group' && path[0] === 'value';
  if (isWrapped) return pathInForm(path.slice(1), field);
  return field.control === 'union' && branch && path.length > 0 ? pathInForm(path.slice(1), branch) : path;
}

function inPlainWords(message: string): string {
  return message.replace(RAW_PATTERN, (_, zod?: string, python?: string) => describePattern(zod ?? python ?? ''));
}
