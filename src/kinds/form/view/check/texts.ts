// Checks a text against a schema's formats, lengths and patterns, and puts a pattern into words for the person.
import { format as standardFormats } from '@cfworker/json-schema';
import { objectOf, own, stringOf } from '../../../../base/json.ts';
import { count, oneLine } from '../../../../base/text.ts';
import type { Schema } from '../../flatten.ts';
import { FLAGS, MESSAGES, RECASED, recasings } from '../../types.ts';

const CLOCK = /^([01]\d|2[0-3]):[0-5]\d(:([0-5]\d|60)(\.\d+)?)?(z|[+-]\d\d(:?\d\d)?)?$/i;

/** These refuse only what every common library refuses. The standards are stricter: a URI may not hold an `ö`. */
const LOOSE_FORMATS = new Map<string, (text: string) => boolean>([
  ['email', (text) => /^(".*"|[^\s@]+)@[^\s@]+$/.test(text)],
  ['uri', isUrl],
  ['url', isUrl],
  ['date', isDate],
  ['time', (text) => CLOCK.test(text)],
  ['date-time', (text) => isDate(text.slice(0, 10)) && /[t ]/i.test(text.charAt(10)) && CLOCK.test(text.slice(11))],
  ['uuid', (text) => /^(urn:uuid:)?{?([\da-f]-?){32}}?$/i.test(text)],
  ['ipv4', (text) => isStandard('ipv4', text)],
  ['ipv6', (text) => isUrl(`http://[${text.replace(/%.*/, '')}]`)],
]);

const FORMAT_NAMES = new Map(
  Object.entries({
    email: 'email',
    uri: 'URL, such as https://example.org',
    url: 'URL, such as https://example.org',
    date: 'date',
    time: 'time',
    'date-time': 'date and time',
    duration: 'duration, such as PT1H30M',
    uuid: 'UUID',
    ipv4: 'IPv4 address',
    ipv6: 'IPv6 address',
    cidrv4: 'address range, such as 192.0.2.0/24',
    cidrv6: 'address range, such as 2001:db8::/32',
    hostname: 'host name',
    e164: 'phone number, such as +14155550123',
    base64: 'Base64 text',
    emoji: 'emoji',
    color: 'colour, such as #1d3557',
  }),
);

export function textFault(text: string, schema: Schema, lenient: boolean): string | undefined {
  const { minLength, maxLength } = schema;
  const [format = '', pattern] = [stringOf(schema.format), stringOf(schema.pattern)];
  // It is not known which checks come before the text is changed, so each may pass on any reading.
  const readings = schema[RECASED] ? recasings(text) : [text];
  const fails = (test: (reading: string) => boolean): boolean => !readings.some(test);

  // Some libraries count UTF-16 units, of which there may be more than characters.
  if (typeof minLength === 'number' && fails((each) => (lenient ? each : [...each]).length >= minLength))
    return `Needs at least ${count(minLength, 'character')}.`;
  if (typeof maxLength === 'number' && fails((each) => [...each].length <= maxLength))
    return `Takes at most ${count(maxLength, 'character')}.`;

  const patterns = [...(pattern === undefined ? [] : [pattern]), ...stackedPatterns(schema)];
  for (const source of patterns) {
    const flags = stringOf(own(objectOf(schema[FLAGS]), source));
    const test = (each: string): boolean =>
      lenient && !flags ? mightMatch(each, source) : matches(each, source, flags);
    if (!fails(test)) continue;
    if (text.trim() !== '' && test(text.trim())) return 'Remove the space at the start or end.';
    const named = patterns.length === 1 ? formatMessage(format) : undefined;
    return stringOf(own(objectOf(schema[MESSAGES]), source)) ?? describePattern(source, named);
  }
  // A pattern beside a format is the library's own meaning of that format.
  if (patterns.length > 0) return undefined;
  const isValid = LOOSE_FORMATS.get(format) ?? ((each: string): boolean => lenient || isStandard(format, each));
  return fails(isValid) ? (formatMessage(format) ?? `Enter a valid ${format.replaceAll('-', ' ')}.`) : undefined;
}

/** Zod writes several patterns as an `allOf`. They belong to the schema around it, which has their hints. */
export function stackedPatterns({ allOf }: Schema): string[] {
  const parts = Array.isArray(allOf) ? allOf.map(objectOf) : [];
  return parts.every((part) => Object.keys(part).join() === 'pattern') ? parts.map((part) => String(part.pattern)) : [];
}

function formatMessage(format: string): string | undefined {
  return FORMAT_NAMES.has(format) ? `Enter a valid ${FORMAT_NAMES.get(format)}.` : undefined;
}

function isStandard(format: string, text: string): boolean {
  return !Object.hasOwn(standardFormats, format) || standardFormats[format]?.(text) === true;
}

function isDate(text: string): boolean {
  return isStandard('date', text);
}

function isUrl(text: string): boolean {
  return URL.canParse(text.trim());
}

// Runs a schema's patterns, and puts them into words.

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
function mightMatch(text: string, source: string): boolean {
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
