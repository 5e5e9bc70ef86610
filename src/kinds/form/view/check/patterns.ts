// Runs a schema's patterns, and puts them into words.
import { count, oneLine } from '../../../../base/text.ts';

/** Anchors and classes of other languages, which JavaScript would read as plain letters. */
const FOREIGN_SYNTAX = /(?<!\\)\\[AZz]|\[\[:/;
const LITERAL = String.raw`((?:[^\\^$.*+?()[\]{}|]|\\\W)+)`;
const AFFIXES: [form: RegExp, verb: string][] = [
  [new RegExp(String.raw`^\^${LITERAL}(?:\.\*)?$`), 'start with'],
  [new RegExp(String.raw`^(?:\.\*)?${LITERAL}\$$`), 'end with'],
  [new RegExp(`^${LITERAL}$`), 'contain'],
];
const REPEATED_CLASS = /^\^(?:\\d|\[((?:\w-\w|\\[^\w\s]|[\w.-])+)\])(?:[+*]|\{(\d+)(?:,(\d+))?\})\$$/;
const KNOWN_PATTERNS = new Map([
  ['^[^A-Z]*$', 'Use no capital letters.'],
  ['^[^a-z]*$', 'Use no small letters.'],
]);
const TIMES = ['14:30', '14:30:00', '14:30:00.000', '14:30:00.000000'];
const EXAMPLES: [noun: string, texts: string[]][] = [
  ['a time', TIMES],
  ['a date and time', ['', 'Z'].flatMap((zone) => TIMES.map((time) => `2026-01-31T${time}${zone}`))],
];

/** A pattern that JavaScript cannot read matches everything. */
export function matches(text: string, source: string, flags?: string): boolean {
  return matchesUnder(flags === undefined ? ['u', ''] : [flags], text, source);
}

/** For a pattern that may have lost its flags on the way to JSON Schema, or be Python's, whose `\w` takes any letter. */
export function mightMatch(text: string, source: string): boolean {
  if (source.includes('\\w') && /(?![a-zA-Z])\p{L}/u.test(text)) return true;
  return matchesUnder(['u', '', 'msu', 'ms', 'imsu', 'ims'], text, source);
}

function matchesUnder(flagSets: string[], text: string, source: string): boolean {
  if (FOREIGN_SYNTAX.test(source)) return true;
  const readable = flagSets.flatMap((flags) => {
    try {
      return new RegExp(source, flags);
    } catch {
      return [];
    }
  });
  return readable.length === 0 || readable.some((pattern) => pattern.test(text));
}

/** What to tell a person whose text does not match. `named` is the message for the format that the pattern stands for. */
export function describePattern(source: string, named?: string): string {
  for (const [form, verb] of AFFIXES) {
    const literal = form.exec(source)?.[1];
    if (literal) return `Must ${verb} "${oneLine(unescaped(literal), 80)}".`;
  }
  return (
    KNOWN_PATTERNS.get(source) ??
    named ??
    describeClass(source) ??
    describeByExample(source) ??
    'This is not in the expected format.'
  );
}

function describeClass(source: string): string | undefined {
  const [found, members, least, most] = REPEATED_CLASS.exec(source) ?? [];
  if (!found) return undefined;
  const noun = members ? 'character' : 'digit';
  const amount = most
    ? `${least} to ${count(Number(most), noun)}`
    : least
      ? count(Number(least), noun)
      : `only ${noun}s`;
  const listed = members?.match(/\w-\w|\\?./g)?.map((member) => unescaped(member).replace(/(?<=.)-/, ' to '));
  return listed ? `Use ${amount} from: ${listed.join(', ')}` : `Use ${amount}.`;
}

/** Zod's times and local date-times have a pattern and no format. One that takes a 94th hour is neither. */
function describeByExample(source: string): string | undefined {
  const isExample = (text: string): boolean => matches(text, source) && !matches(text.replace('14:', '94:'), source);
  for (const [noun, texts] of EXAMPLES) {
    const example = texts.find(isExample);
    if (example) return `Enter ${noun}, such as ${example}.`;
  }
  return undefined;
}

function unescaped(literal: string): string {
  return literal.replace(/\\(.)/g, '$1');
}
