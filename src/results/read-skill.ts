import { type Fields, type Intake, isRecord } from '../kinds/intake.ts';
import { jsonForm } from '../kinds/json-form.ts';
import type { Json, JsonObject } from '../kinds/model.ts';
import { newIntake, type Parsed, parseRich } from '../kinds/parse.ts';
import { messageOf } from '../kinds/text.ts';
import { takeRich } from './rich-slot.ts';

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
}

/** Only a `success` that is not a boolean is refused. What else is wrong becomes an omission. */
export function readSkill(returned: Fields): Skill {
  // By the protocol's custom, `_meta` is not for the model.
  const [topRich, { success, isError, message, prompt, error, context: given, _meta, ...others }] = takeRich(returned);
  const intake = newIntake('skill result');
  const succeeded = intake.at('success', () => intake.boolean(success)) && isError !== true;
  const omissions: Omission[] = [];
  const copy = (place: string[], value: unknown): Json | undefined => {
    try {
      return copyAt(place, value, intake);
    } catch (cause) {
      omissions.push({ note: `A value was left out. ${messageOf(cause)}`, cause });
      return undefined;
    }
  };
  const copyEach = (place: string[], fields: Fields): JsonObject =>
    Object.fromEntries(
      Object.entries(fields).flatMap(([key, value]) => {
        const copied = copy([...place, key], value);
        return copied === undefined ? [] : [[key, copied]];
      }),
    );
  // These are worth reporting in whatever shape they came.
  const words = (key: string, value: unknown): string | undefined => {
    const said = value instanceof Error ? value.message : copy([key], value);
    if (said == null || said === false) return undefined;
    return typeof said === 'string' ? said : JSON.stringify(said);
  };

  const said = { message: words('message', message), prompt: words('prompt', prompt), error: words('error', error) };
  const form = jsonForm(given, 'context') ?? {};
  const [rich = topRich, fields] = takeRich(isRecord(form) ? form : { context: form });
  const context = copyEach(['context'], fields);
  const facts = withTopLevel(context, copyEach([], others));
  const skill = { success: succeeded, ...said, context, facts, omissions };
  try {
    return { ...skill, rich: rich === undefined ? undefined : parseRich(rich) };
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

function copyAt([step, ...deeper]: string[], value: unknown, intake: Intake): Json | undefined {
  return step === undefined ? intake.jsonOrNothing(value) : intake.at(step, () => copyAt(deeper, value, intake));
}

/** Where the two disagree about a key, both values are kept. */
function withTopLevel(context: JsonObject, top: JsonObject): JsonObject {
  const entries = Object.entries(top).map(([key, value]) => {
    const differs = Object.hasOwn(context, key) && JSON.stringify(context[key]) !== JSON.stringify(value);
    return [differs ? `${key} (top level)` : key, value];
  });
  return { ...context, ...Object.fromEntries(entries) };
}
