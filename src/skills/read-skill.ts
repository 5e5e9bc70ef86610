// Reads what a skill returned, and notes each value that had to be left out.
import { describe, type Fields, Intake, isRecord, jsonForm } from '../base/intake.ts';
import type { JsonObject } from '../base/json.ts';
import { messageOf, oneLine } from '../base/text.ts';
import type { Registry } from '../content/kind.ts';
import { type Parsed, parseSkillContent } from '../content/parse.ts';
import { withoutFormSecrets } from '../kinds/form/server/withhold.ts';
import type { HeldFile } from '../store/records.ts';
import { takeRich } from './rich-slot.ts';
import { errorText } from './skill.ts';

/** Something that could not be sent. The work is done by then, so it never takes the place of the outcome. */
export interface Omission {
  /** A sentence for the model. */
  note: string;
  cause: unknown;
}

/** A skill result, checked and copied. */
export interface Skill {
  success: boolean;
  message?: string | undefined;
  prompt?: string | undefined;
  error?: string | undefined;
  /** The keys under `context`, without `__rich__`. */
  context: JsonObject;
  /** The context, and then the skill's own keys from the top level. */
  facts: JsonObject;
  rich?: Parsed | undefined;
  omissions: Omission[];
  /** The text that it was read from, if that is to be held too. */
  original?: string;
  /** The files that it was read from. */
  files?: HeldFile[];
  /** Words for the person alone, since the model has them from elsewhere. */
  caption?: string;
}

/** Whatever is wrong with a part of the result becomes an omission. */
export function readSkill(returned: Fields, kinds: Registry): Skill {
  // By the protocol's custom, `_meta` is not for the model.
  const [topRich, { success, isError, message, prompt, error, context: given, _meta, ...others }] = takeRich(returned);
  const intake = new Intake('skill result');
  const omissions: Omission[] = [];
  const attempt = <Value>(place: string[], read: () => Value): Value | undefined => {
    try {
      return intake.within(place, read);
    } catch (cause) {
      omissions.push({ note: `The key ${oneLine(place.join('.'), 80)} was left out. ${messageOf(cause)}`, cause });
      return undefined;
    }
  };
  const copyEach = (place: string[], fields: Fields): JsonObject =>
    Object.fromEntries(
      Object.entries(fields).flatMap(([key, value]) => {
        const copied = attempt([...place, key], () => intake.jsonOrNothing(value));
        return copied === undefined ? [] : [[key, copied]];
      }),
    );
  // These are worth reporting in whatever shape they came.
  const words = (key: string, value: unknown): string | undefined => {
    const said = attempt([key], () => (value instanceof Error ? errorText(value) : intake.jsonOrNothing(value)));
    if (said == null || said === false) return undefined;
    return typeof said === 'string' ? said : JSON.stringify(said);
  };

  if (typeof success !== 'boolean') {
    const note = `It is not known whether the tool succeeded: success is ${describe(success)}, not true or false.`;
    omissions.push({ note, cause: new TypeError(note) });
  }
  const said = { message: words('message', message), prompt: words('prompt', prompt), error: words('error', error) };
  const [rich = topRich, fields = {}] = attempt(['context'], () => takeRich(contextFields(given))) ?? [];
  const context = withoutFormSecrets(copyEach(['context'], fields));
  const facts = withTopLevel(context, withoutFormSecrets(copyEach([], others)));
  const skill = { success: success === true && isError !== true, ...said, context, facts, omissions };
  try {
    return { ...skill, rich: rich === undefined ? undefined : parseSkillContent(kinds, rich) };
  } catch (cause) {
    return withoutContent(skill, cause);
  }
}

/** The outcome, with the reason that its rich content cannot be shown. */
export function withoutContent(skill: Skill, cause: unknown): Skill {
  const outcome = skill.success ? 'The tool succeeded, but its' : "The tool's";
  const note = `${outcome} rich content cannot be shown. ${messageOf(cause)}`;
  return { ...skill, omissions: [{ note, cause }, ...skill.omissions] };
}

function contextFields(context: unknown): Fields {
  const form = jsonForm(context, 'context') ?? {};
  return isRecord(form) ? form : { context: form };
}

/** Where the two disagree about a key, both values are kept. */
function withTopLevel(context: JsonObject, top: JsonObject): JsonObject {
  const entries = Object.entries(top).map(([key, value]) => {
    const differs = Object.hasOwn(context, key) && JSON.stringify(context[key]) !== JSON.stringify(value);
    return [differs ? `${key} (top level)` : key, value];
  });
  return { ...context, ...Object.fromEntries(entries) };
}
