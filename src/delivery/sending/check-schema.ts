import type { StandardSchemaV1 } from '@standard-schema/spec';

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
