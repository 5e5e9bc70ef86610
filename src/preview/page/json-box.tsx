import type { VNode } from 'preact';
import { isObject } from '../../base/json.ts';
import { messageOf } from '../../base/text.ts';

interface JsonBoxProps {
  label: string;
  value: string;
  onInput(value: string): void;
  /** On Ctrl+Enter or Cmd+Enter. */
  onSubmit(): void;
}

export function JsonBox({ label, value, onInput, onSubmit }: JsonBoxProps): VNode {
  return (
    <textarea
      class="input json-box"
      aria-label={label}
      rows={Math.min(10, value.split('\n').length)}
      spellcheck={false}
      value={value}
      onInput={(event) => onInput(event.currentTarget.value)}
      onKeyDown={({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && onSubmit()}
    />
  );
}

/** The object that was typed, or a sentence on what is wrong with it. */
export function readTyped(typed: string, noun: string): Record<string, unknown> | string {
  try {
    const value: unknown = JSON.parse(typed.trim() || '{}');
    return isObject(value) ? value : `The ${noun} must be a JSON object, as in {"name": "value"}.`;
  } catch (error) {
    return `The ${noun} are not valid JSON: ${messageOf(error)}`;
  }
}
