// `structuredContent`, for a tool that has an output schema.
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import { jsonLength } from '../../base/json-length.ts';
import { STDIO_BYTES } from '../../base/limits.ts';
import { count } from '../../base/text.ts';
import { STRUCTURED_BUDGET } from '../../protocol/budgets.ts';
import type { Skill } from '../../skills/read-skill.ts';
import { isSuccess } from './run-tool.ts';

const LEAD = 'Invalid structured content';

/** What the schema gives back for a skill's facts: that, and not its input, is what clients check against the schema. */
export async function structuredContentOf(skill: Skill, schema: StandardSchemaV1, overHttp: boolean): Promise<unknown> {
  const { facts, context, rich, success, message = null, error = null, prompt = null } = skill;
  // A strict schema may describe the context alone, and one written for a script all that it prints.
  const given = Object.entries({ message, error, prompt }).filter(([, words]) => words !== null);
  const printed = [Object.fromEntries(given), { message, error, prompt }].map((said) => ({
    success,
    ...said,
    ...facts,
  }));
  const value = await firstFit(schema, [facts, context, ...printed]);
  if (rich && jsonLength(value, STRUCTURED_BUDGET) > STRUCTURED_BUDGET) {
    throw tooLarge(count(STRUCTURED_BUDGET, 'character'));
  }
  if (!overHttp && new TextEncoder().encode(JSON.stringify(value)).length > STDIO_BYTES) {
    throw tooLarge(`${count(STDIO_BYTES, 'byte')} over stdio`);
  }
  return value;
}

/** As the SDKs do, it checks a protocol result and changes nothing. */
export async function checkStructuredContent(result: CallToolResult, schema: StandardSchemaV1): Promise<void> {
  if (!isSuccess(result)) return;
  if (result.structuredContent === undefined)
    throw new Error(`${LEAD}: there is none, and the tool has a schema for it.`);
  await checkSchema(schema, result.structuredContent, LEAD);
}

/** What the schema gives back for the first value that it takes. If it takes none, the error is the first value's. */
async function firstFit(schema: StandardSchemaV1, [first, ...others]: object[]): Promise<unknown> {
  return checkSchema(schema, first, LEAD).catch((fault: unknown) =>
    others.length > 0 ? firstFit(schema, others).catch(() => Promise.reject(fault)) : Promise.reject(fault),
  );
}

function tooLarge(limit: string): RangeError {
  return new RangeError(
    `The context is over the limit of ${limit} for structuredContent. Move the data into the rich content.`,
  );
}

/** What the schema gives back for a value. Throws `lead` and each fault with its place. */
export async function checkSchema(schema: StandardSchemaV1, value: unknown, lead: string): Promise<unknown> {
  const result = await schema['~standard'].validate(value);
  if (!result.issues) return result.value;
  const faults = Array.from(result.issues, ({ path = [], message }) =>
    [Array.from(path, (step) => String(typeof step === 'object' ? step.key : step)).join('.'), message]
      .filter(Boolean)
      .join(': '),
  );
  throw new Error(`${lead}: ${faults.join('; ')}`);
}
