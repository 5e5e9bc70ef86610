// Reads Zod 4's definitions as plain data, since the server may not have Zod.
import { type JsonObject, listOf } from '../../../base/json.ts';
import { COERCED, FALLBACK, FLAGS, MESSAGES, RECASED, REFINED, REWRITTEN } from '../hints.ts';

interface ZodNode {
  _zod: { def: Definition; optin?: string };
}

interface Definition {
  type?: string;
  check?: string;
  checks?: ZodNode[];
  coerce?: boolean;
  defaultValue?: unknown;
  in?: ZodNode;
  innerType?: ZodNode;
  shape?: Record<string, ZodNode>;
  pattern?: RegExp;
  tx?: unknown;
  error?: unknown;
}

const TRIMS_OR_RECASES = /^\(?(\w+)\)? ?=> ?\1\.(trim|toLowerCase|toUpperCase)\(\)$/;

/** Zod's `override` hook. It adds nothing where the JSON Schema already tells the whole truth. */
export function addZodHints({ zodSchema, jsonSchema }: { zodSchema: ZodNode; jsonSchema: JsonObject }): void {
  const { def } = zodSchema._zod;
  // A format such as z.email() is its own first check.
  const checks = [def, ...(def.checks ?? []).map((check) => check._zod.def)];
  for (const { check, tx, pattern, error } of checks) {
    if (check === 'overwrite') jsonSchema[TRIMS_OR_RECASES.test(String(tx)) ? RECASED : REWRITTEN] = true;
    if (!pattern) continue;
    for (const [key, text] of [
      [FLAGS, pattern.flags],
      [MESSAGES, fixedMessage(error)],
    ] as const) {
      if (text) jsonSchema[key] = { ...(jsonSchema[key] as JsonObject), [pattern.source]: text };
    }
  }
  if (def.coerce) jsonSchema[COERCED] = true;
  if (def.type === 'catch' || isPreprocessed(def)) jsonSchema[REWRITTEN] = true;
  if (jsonSchema.type === 'string' && (def.type === 'pipe' || checks.some(({ check }) => check === 'custom')))
    jsonSchema[REFINED] = true;
  if (def.type === 'default' && !('default' in jsonSchema)) jsonSchema[FALLBACK] = JSON.stringify(def.defaultValue);
  correctOptionality(def, jsonSchema);
}

/** Zod's JSON Schema is wrong about a missing value in two cases. */
function correctOptionality(def: Definition, jsonSchema: JsonObject): void {
  // A caught value is written as a default, though optional() lets a missing one through before it.
  const inner = def.innerType?._zod.def;
  if (def.type === 'optional' && inner?.type === 'catch' && !inner.innerType?._zod.optin) delete jsonSchema.default;
  // A preprocessed value that may be null is written as optional, though only null is sure to pass.
  for (const [name, { _zod }] of Object.entries(def.shape ?? {})) {
    if (_zod.def.type === 'nullable' && isPreprocessed(_zod.def.innerType?._zod.def))
      jsonSchema.required = [...new Set([...listOf(jsonSchema.required), name])];
  }
}

function isPreprocessed(def: Definition | undefined): boolean {
  return def?.in?._zod.def.type === 'transform';
}

/** Zod keeps a message that was given as text in a function of no arguments. */
function fixedMessage(error: unknown): string | undefined {
  const message: unknown = typeof error === 'function' && error.length === 0 ? error() : undefined;
  return typeof message === 'string' ? message : undefined;
}
