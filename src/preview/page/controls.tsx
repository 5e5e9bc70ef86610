// The small controls that several of the preview's panels share.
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

interface SelectProps<Value> {
  label: string;
  value: Value;
  options: (readonly [value: Value, text: string])[];
  /** The id of what tells it from others with its label. */
  describedBy?: string;
  onChange(value: Value): void;
}

export function Select<Value extends string>({
  label,
  value,
  options,
  describedBy,
  onChange,
}: SelectProps<Value>): VNode {
  return (
    <select
      class="input"
      aria-label={label}
      aria-describedby={describedBy}
      title={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value as Value)}
    >
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A ref that scrolls its element into sight, for what appears under a view or a long text. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
