import type { VNode } from 'preact';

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
