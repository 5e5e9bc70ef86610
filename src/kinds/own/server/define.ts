import type { StandardSchemaV1 } from '@standard-schema/spec';
import { Intake } from '../../../base/intake.ts';
import type { Json } from '../../../base/json.ts';
import type { Kind } from '../../../content/kind.ts';
import type { OwnContent, Summarize } from '../types.ts';
import { anyOwnKind } from './kind.ts';

/** `report` gets what a summary throws. */
export function defineKind(
  name: string,
  schema: StandardSchemaV1,
  summarize: Summarize,
  report: (error: unknown) => void,
): Kind<OwnContent> {
  return {
    ...anyOwnKind,
    parse: (fields, intake) => ({
      kind: name,
      data: checked(schema, name, fields.data, intake),
      ...intake.optional(fields, 'title', intake.string),
    }),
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
