// The types of a form, as the server holds it and as the view gets it.
import type { JsonObject } from '../../base/json.ts';

export interface FormPayload {
  schema: JsonObject;
  title?: string;
  values?: JsonObject;
  submitTool?: string;
  submitLabel?: string;
  /** Set by the proxy on a form that a stranger may have written, which is then only shown. */
  cannotSubmit?: true;
}

export type FormViewData = FormPayload;

// Keys that we add to a JSON Schema, for what the schema it was made from says and JSON Schema cannot.

/** Flags, by the source of a pattern. */
export const FLAGS = 'x-flags';
/** The author's own message, by the source of a pattern. */
export const MESSAGES = 'x-messages';
/** Text is trimmed or has its case changed before it is checked. */
export const RECASED = 'x-trimmed-or-recased';
/** A value of another type is converted. */
export const COERCED = 'x-coerced';
/** The author's code changes or replaces the value before it is checked, so only the tool can judge it. */
export const REWRITTEN = 'x-rewritten';
/** The author's code checks this text further. */
export const REFINED = 'x-refined';
/** What the tool gets for a missing value, as text. It is the result of a transform, so no field can hold it. */
export const FALLBACK = 'x-fallback';

/** What a text may have become once it is trimmed or has its case changed. */
export function recasings(text: string): string[] {
  return [text, text.trim()].flatMap((each) => [each, each.toLowerCase(), each.toUpperCase()]);
}
