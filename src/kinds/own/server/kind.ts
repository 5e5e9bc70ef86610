// The server's half of an author's kind: it checks the data by the author's schema, and tells the model the author's
// summary.
import type { StandardSchemaV1 } from '@standard-schema/spec';
import { describe, Intake } from '../../../base/intake.ts';
import type { Json } from '../../../base/json.ts';
import { unpack } from '../../../base/packed.ts';
import { clip, heading, messageOf, oneLine } from '../../../base/text.ts';
import type { Kind, PartAccess } from '../../../content/kind.ts';
import { json } from '../../json/server/kind.ts';
import { waysToRead } from '../../json/server/summary.ts';
import type { JsonPayload } from '../../json/types.ts';
import { type OwnContent, type OwnViewData, type Summarize, zoneNote } from '../types.ts';

const asJson = ({ data }: OwnContent): JsonPayload => ({ value: data });
const { grid, tableAt, read } = json as Required<typeof json>;

/** All that needs no registration, so that a stored result opens on any server. The model reads the data as JSON. */
export const anyOwnKind: Omit<Kind<OwnContent, OwnViewData>, 'parse' | 'summarize'> = {
  keys: ['data', 'title'],
  own: true,
  grid: (payload, part) => grid(asJson(payload), part),
  tableAt: (payload, ...rest) => tableAt(asJson(payload), ...rest),
  read: (payload, ...rest) => read(asJson(payload), ...rest),
  view: ({ kind, data, title }, _room, { zones }) => ({ own: kind, data, title, timeZone: zones.timeZone }),
};

/** Marks fields whose data is known to be the schema's input. That of a dict may be its output. */
export const FROM_CONSTRUCTOR: unique symbol = Symbol('from constructor');

/** `report` gets what a summary throws. */
export function defineKind(
  name: string,
  schema: StandardSchemaV1,
  summarize: Summarize,
  report: (error: unknown) => void,
): Kind<OwnContent> {
  return {
    ...anyOwnKind,
    parse(fields, intake) {
      const data = checked(schema, name, fields.data, intake);
      if (!(FROM_CONSTRUCTOR in fields) && !isSettled(schema, name, data))
        intake.fail('its schema converts values, and those of a dict may be converted already. Use its constructor');
      return { kind: name, data, ...intake.optional(fields, 'title', intake.string) };
    },
    summarize: (...given) => summarizeOwn(summarize, report, ...given),
  };
}

/** A schema must not see what a `toJSON` hides, or data past the limits. It may ask for dates and big integers. */
class SchemaInput extends Intake {
  override jsonOrNothing(value: unknown): Json | undefined {
    const copy = super.jsonOrNothing(value);
    return value instanceof Date || typeof value === 'bigint' ? (value as never) : copy;
  }
}

function checked(schema: StandardSchemaV1, name: string, given: unknown, intake: Intake): Json {
  const input = new SchemaInput(name);
  const result = schema['~standard'].validate(input.at('data', () => input.jsonOrNothing(given)));
  if (result instanceof Promise) {
    result.catch(() => {});
    return intake.fail('its schema must be synchronous, and must not throw');
  }
  if (!result.issues) return intake.at('data', () => intake.json(result.value));
  const [first, ...others] = result.issues;
  const steps = Array.from(first?.path ?? [], (step) => (typeof step === 'object' ? step.key : step));
  const cause = first?.message + (others.length > 0 ? `, and ${others.length} more` : '');
  const place = ['data', ...steps.map((step) => (typeof step === 'number' ? step : String(step)))];
  return intake.within(place, () => intake.fail(cause));
}

/** Whether the schema leaves its own output as it is. */
function isSettled(schema: StandardSchemaV1, name: string, data: Json): boolean {
  try {
    return JSON.stringify(checked(schema, name, data, new Intake(name))) === JSON.stringify(data);
  } catch {
    // It refuses its output, so what it took was input.
    return true;
  }
}

/** The ways to read the data may take this share of the room from the author's words. */
const WAYS_SHARE = 1 / 4;

/** The author's words, and then how to read the data itself. */
async function summarizeOwn(
  summarize: Summarize,
  report: (error: unknown) => void,
  { kind, data, title }: OwnContent,
  room: number,
  part: PartAccess,
): Promise<string> {
  // The tool's work is done by now, so a summary that fails must not fail the call.
  const failed = (cause: unknown): string => {
    report(new Error(`The summary of a ${kind} failed. ${messageOf(cause)}`, { cause }));
    return `It has no summary, because that failed: ${oneLine(messageOf(cause), 200)}`;
  };
  // A dashboard may ask again with more room, and the author's function still runs once.
  const words = await part.once('words', () => wordsOf(summarize, data).catch(failed));
  const note = zoneNote(data, part.zones.timeZone);
  const first = `${heading(kind, title)}${note && ` (${note})`}: ${words}`;
  const ways = await waysToRead({ value: data }, Math.max(room * WAYS_SHARE, room - first.length - 1), part);
  return ways ? `${clip(first, room - ways.length - 1)}\n${ways}` : first;
}

async function wordsOf(summarize: Summarize, data: OwnContent['data']): Promise<string> {
  // A copy, so that a summary that sorts in place does not change what the person sees.
  const words = await summarize(unpack(data) as never);
  if (typeof words !== 'string') throw new TypeError(`summarize gave ${describe(words)}, not a string.`);
  return words;
}

/** `script(element) {…}` in an object is no expression. `async (element) => …` is one. */
const METHOD = /^(?!(async\s+)?function\b|async\s*\()(async\s+)?[^\s(=]+\s*\(/;

/** An expression that gives the same function in the page. Nothing if the function has no source, as a bound one. */
export function sourceOf(script: unknown): string | undefined {
  const text = typeof script === 'function' && String(script);
  if (!text || /^class\b|\[native code\]\s*\}$/.test(text)) return undefined;
  // To keep functions' names, tsx and esbuild wrap each in a call to a helper at the top of its file.
  const helpers = [...new Set(text.match(/\b__name\d*(?=\()/g))].map((name) => `${name} = (named) => named`);
  return `((${helpers.join()}) => ${METHOD.test(text) ? `Object.values({${text}})[0]` : `(${text})`})()`;
}
