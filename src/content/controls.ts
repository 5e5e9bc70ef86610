// Checks the actions, refresh and span that content of any kind may carry.
import type { Fields, Intake } from '../base/intake.ts';
import { type Action, type Controls, LEAST_REST_MS, MAX_SPAN, type Refresh, type ToolCall } from '../protocol/part.ts';
import { MAX_URI_LENGTH } from '../template/uri-template.ts';

const MAX_ACTIONS = 12;
const MOST_REST_MS = 24 * 60 * 60 * 1000;
const ACTION_KEYS = ['label', 'tool', 'arguments', 'needs', 'confirm', 'danger', 'refresh', 'navigate'];
const REFRESH_KEYS = ['tool', 'arguments', 'everyMs', 'on'];

export const CONTROL_KEYS: readonly (keyof Controls)[] = ['actions', 'refresh', 'span'];

/** Checks and copies the keys that any kind may carry. */
export function readControls(fields: Fields, intake: Intake): Controls {
  const words = (value: unknown): string => intake.string(value) || intake.fail('it is empty');
  const call = (given: Fields): ToolCall => ({
    tool: intake.required(given, 'tool', words),
    ...intake.optional(given, 'arguments', intake.jsonObject),
  });
  const need = (value: unknown): Action['needs'] =>
    value === 'one' || value === 'some' ? value : intake.expected('"one" or "some"', value);
  const action = (given: Fields): Action => ({
    label: intake.required(given, 'label', words),
    ...call(given),
    ...intake.optional(given, 'needs', need),
    ...intake.optional(given, 'confirm', words),
    ...intake.optional(given, 'danger', intake.boolean),
    ...intake.optional(given, 'refresh', intake.boolean),
    ...intake.optional(given, 'navigate', intake.boolean),
  });
  const listed = (value: unknown, index: number): Action =>
    index < MAX_ACTIONS
      ? intake.objectWith(value, ACTION_KEYS, action)
      : intake.fail(`there are more actions than the limit of ${MAX_ACTIONS}`);
  const uri = (value: unknown): string => {
    const text = words(value instanceof URL ? value.href : value);
    if (text.length > MAX_URI_LENGTH) intake.fail('it is longer than the limit of 64 KiB');
    if (/[{}]/.test(text)) intake.fail('it is a template, so fill in its variables');
    return /^[a-z][a-z\d+.-]*:/i.test(text) ? text : intake.expected('a URI such as jobs://all', text);
  };
  const refresh = (given: Fields): Refresh => ({
    ...call(given),
    ...intake.optional(given, 'everyMs', (value) => intake.integer(value, LEAST_REST_MS, MOST_REST_MS)),
    ...intake.optional(given, 'on', uri),
  });
  return {
    ...intake.optional(fields, 'actions', (value) => intake.list(value, listed)),
    ...intake.optional(fields, 'refresh', (value) => intake.objectWith(value, REFRESH_KEYS, refresh)),
    ...intake.optional(fields, 'span', (value) => intake.integer(value, 1, MAX_SPAN)),
  };
}
