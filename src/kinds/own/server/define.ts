import type { StandardSchemaV1 } from '@standard-schema/spec';
import { Intake } from '../../../base/intake.ts';
import type { Json } from '../../../base/json.ts';
import type { Kind } from '../../../content/kind.ts';
import type { OwnContent, Summarize } from '../types.ts';
import { anyOwnKind } from './kind.ts';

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
    summarize: async (...given) => (await import('./summary.ts')).summarizeOwn(summarize, report, ...given),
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
