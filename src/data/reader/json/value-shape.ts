// Decides which of a value's lists are tables, and shares out all else that it has among them.
import { type Fields, Intake, isRecord } from '../../../base/intake.ts';
import { isObject, type Json, type JsonObject, pathTo, type Step } from '../../../base/json.ts';
import { jsonLength } from '../../../base/json-length.ts';
import type { Work } from '../../../base/work.ts';
import { cautionOnPart } from '../partial-rows.ts';
import { flatParts, MAX_FACTS_LENGTH, MAX_TITLE_LENGTH, type Shape, together, withCaution } from '../shape.ts';
import {
  type Findings,
  findLists,
  lastKeyOf,
  MAX_DESCRIPTION_LENGTH,
  MAX_TABLES,
  type ReadText,
  type TextData,
} from './json-lists.ts';
import { LongValue, ownedJson } from './json-pieces.ts';
import { candidatesAmong } from './list-tables.ts';

/** With more than this many characters beside its rows, a value is a document, unless it describes their columns. */
const MAX_REST_LENGTH = 50_000;

/** The tables from one list or string. */
interface ListTables {
  path: Step[];
  around: Fields[];
  name: string;
  parts: Shape[];
  /** What the description of its columns says besides their names. */
  described: JsonObject;
}

/** Tables if the value is rows, alone or under a wrapper, and else JSON. It may be a `LongValue`. */
export function* valueShape(value: unknown, readText: ReadText, areTuples = false): Work<Shape> {
  const findings = yield* findLists(value, readText);
  const shape = findings && (yield* tablesIn(findings, areTuples));
  return shape ?? { kind: 'json', value: value instanceof LongValue ? yield* ownedJson(value) : value };
}

function* tablesIn({ outline, lists, texts: allTexts }: Findings, areTuples: boolean): Work<Shape | undefined> {
  const candidates = candidatesAmong(lists, areTuples);
  const isWholeValue = ({ path }: TextData): boolean => without(outline, [path]) === undefined;
  const texts = allTexts.filter((text) => text.shape.kind !== 'json' || isWholeValue(text));
  const found = candidates.length + texts.length;
  if (found === 0 || found > MAX_TABLES) return undefined;

  const rowPaths = [...candidates.flatMap(({ list, sources }) => sources ?? list), ...texts].map(pathOf);
  const namePaths = candidates.flatMap(({ description }) => (description ? [description.list.path] : []));
  const rest = without(outline, [...rowPaths, ...namePaths]);
  if (!isWithin(namePaths.length > 0 ? MAX_DESCRIPTION_LENGTH : MAX_REST_LENGTH, rest) || hasForm(outline))
    return undefined;

  const sources: ListTables[] = [];
  for (const { list, description, read } of candidates) {
    const parts = yield* read();
    if (!parts) return undefined;
    const hasDetails = description && Object.keys(description.details).length > 0;
    const described = hasDetails ? { [lastKeyOf(description.list)]: description.details } : {};
    sources.push({ ...list, name: lastKeyOf(list), parts, described });
  }
  for (const text of texts)
    sources.push({ ...text, name: lastKeyOf(text), parts: flatParts(text.shape), described: {} });
  if (sources.some((source) => titleOf(source).length > MAX_TITLE_LENGTH)) return undefined;

  const parts = sources.map((source) => labelled(source, sources));
  const facts = factsFor(sources, outline, [...rowPaths, ...namePaths]);
  const told =
    facts &&
    parts.map(([first, ...others], index) => [withMoreFacts(first as Shape, facts[index] as JsonObject), ...others]);
  const fits = told?.flat().every(Boolean);
  const beside = new Intake('data').json(without(outline, rowPaths));
  const rowsSize = parts.flat().reduce((sum, part) => sum + (part.kind === 'table' ? part.rows.size : 0), 0);
  // A value that is mostly other things, such as a schema, is not taken apart for the few records that it has.
  const isDocument = namePaths.length === 0 && jsonLength(beside, rowsSize) > rowsSize;
  if (fits && (found === 1 || !isDocument)) return together(told?.flat() as Shape[]);
  if (isDocument) return undefined;
  // What is too long to be told as facts is a part of its own.
  return together([...parts.flat(), { kind: 'json', title: 'Beside the rows', value: beside }]);
}

function pathOf({ path }: { path: Step[] }): Step[] {
  return path;
}

function titleOf({ path }: ListTables): string {
  return path.reduce(pathTo, '');
}

/** Its parts with the way to them as their title, and with a caution if they are not all the rows that there are. */
function labelled(source: ListTables, all: ListTables[]): Shape[] {
  const lengthOf = (part: Shape): number => (part.kind === 'table' ? part.rows.cells.length : 0);
  const allLength = all.flatMap(({ parts }) => parts).reduce((sum, part) => sum + lengthOf(part), 0);
  return source.parts.map((part) => {
    const title = [titleOf(source), part.title].filter(Boolean).join(' ');
    const titled = title && title.length <= MAX_TITLE_LENGTH ? { ...part, title } : part;
    if (titled.kind !== 'table') return titled;
    const counted = { name: source.name, length: lengthOf(part), otherLengths: [allLength] };
    return withCaution(titled, cautionOnPart(source.around, counted));
  });
}

/** Each source gets what lies nearer to it than to any other, and the first also what they share. */
function factsFor(sources: ListTables[], outline: unknown, taken: Step[][]): JsonObject[] | undefined {
  const factsOf = (value: unknown): JsonObject => {
    const facts = new Intake('data').json(value);
    // The wrappers in a list at the top have no key to be told under.
    const [only, ...others] = Array.isArray(facts) ? facts : [facts];
    return others.length > 0 ? { others: facts } : isObject(only) ? only : {};
  };
  const homes = sources.map(({ path }) => {
    const others = sources.filter((other) => other.path !== path);
    return path.slice(0, Math.max(0, ...others.map((other) => sharedSteps(path, other.path) + 1)));
  });
  const all = sources.map(({ described }, index) => {
    const home = homes[index] as Step[];
    const inside = taken
      .filter((path) => sharedSteps(path, home) === home.length)
      .map((path) => path.slice(home.length));
    const own = without(
      home.reduce((value, step) => (value as Fields)[step], outline),
      inside,
    );
    return merged(factsOf(index === 0 ? without(outline, [...homes, ...taken]) : undefined), factsOf(own), described);
  });
  return all.every((facts) => facts !== undefined) ? all : undefined;
}

function sharedSteps(path: Step[], other: Step[]): number {
  const differing = path.findIndex((step, depth) => step !== other[depth]);
  return differing < 0 ? path.length : differing;
}

/** Nothing if they would not fit, or if the part is no table and so has no facts. */
function withMoreFacts(part: Shape, added: JsonObject): Shape | undefined {
  if (Object.keys(added).length === 0) return part;
  // Only we may set a caution, which every answer repeats.
  if (part.kind !== 'table' || Object.hasOwn(added, 'caution')) return undefined;
  const facts = merged(added, part.facts ?? {});
  return facts && jsonLength(facts, MAX_FACTS_LENGTH) <= MAX_FACTS_LENGTH ? { ...part, facts } : undefined;
}

/** Nothing if two have the same key. */
function merged(...objects: JsonObject[]): JsonObject | undefined {
  const entries = objects.flatMap(Object.entries) as [string, Json][];
  const all = Object.fromEntries(entries);
  return Object.keys(all).length === entries.length ? all : undefined;
}

/** Nothing if nothing is left. An array keeps the places of its items. */
function without(value: unknown, paths: Step[][]): unknown {
  if (paths.length === 0) return value;
  if (paths.some((path) => path.length === 0)) return undefined;
  const entries = Object.entries(value as Fields).map(([key, member]): [string, unknown] => {
    const deeper = paths.flatMap(([step, ...others]) => (String(step) === key ? [others] : []));
    return [key, without(member, deeper)];
  });
  const left = entries.filter(([, member]) => member !== undefined);
  if (left.length === 0) return undefined;
  return Array.isArray(value) ? entries.map(([, member]) => member) : Object.fromEntries(left);
}

/** Whether it has at most about so many characters. It stops as soon as it has more, so a huge value or a cycle costs little. */
function isWithin(length: number, rest: unknown): boolean {
  const waiting = [rest];
  let room = length;
  for (const value of waiting) {
    if (value instanceof LongValue) return false;
    const members = Array.isArray(value) ? value : isRecord(value) ? Object.values(value) : [];
    room -= typeof value === 'string' ? value.length : 2 * members.length;
    if (room < 0) return false;
    for (const member of members) waiting.push(member);
  }
  return true;
}

/** A form's dict must stay whole, for its passwords to be found and withheld. */
function hasForm(outline: unknown, depth = 0): boolean {
  if (!isRecord(outline) || outline instanceof LongValue || depth > MAX_TABLES) return false;
  return (
    (outline.kind === 'form' && isRecord(outline.schema)) ||
    Object.values(outline).some((member) => hasForm(member, depth + 1))
  );
}
