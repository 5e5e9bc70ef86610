// The control for each kind of single value.
import type { VNode } from 'preact';
import type { Json } from '../../../base/json.ts';
import { listOf, stringOf } from '../../../base/json.ts';
import { messageOf } from '../../../base/text.ts';
import type { Option } from '../schema.ts';
import { type Entry, same } from './entry.ts';

export interface InputProps {
  entry: Entry;
  /** The id and ARIA attributes of the control. */
  control: { id: string };
  onChange(changes: Partial<Entry>): void;
}

const TEXT_TYPES = new Map(
  Object.entries({ date: 'date', time: 'time', email: 'email', uri: 'url', password: 'password' }),
);
const HEX_COLOR = /^#[\da-f]{6}$/i;

export function TextInput({
  entry: {
    shape: { schema },
    value,
    initial,
    text,
  },
  control,
  onChange,
}: InputProps): VNode {
  const current = stringOf(value) ?? '';
  const format = stringOf(schema.format) ?? '';
  const onInput = ({ currentTarget }: Event): void => {
    const { value: typed, validity } = currentTarget as HTMLInputElement;
    const problem = validity.badInput && !typed ? 'This is not complete.' : undefined;
    const full =
      format === 'date-time' && typed
        ? new Date(typed).toISOString()
        : format === 'time' && typed.length === 5
          ? `${typed}:00`
          : typed;
    onChange({ value: full || undefined, text: typed, problem });
  };
  const shared = {
    ...control,
    class: 'input',
    value: text ?? current,
    readOnly: schema.readOnly === true,
    onInput,
    onBlur: blurred(onInput),
  };

  if (format === 'date-time') return <input {...shared} type="datetime-local" value={text ?? localTime(current)} />;
  if (
    /^(textarea|multi-?line)$/.test(format) ||
    schema.contentMediaType ||
    Number(schema.maxLength) > 255 ||
    stringOf(initial)?.includes('\n')
  ) {
    return <textarea {...shared} dir="auto" rows={3} />;
  }
  if (format === 'color' || stringOf(schema.pattern)?.startsWith('^#')) {
    return (
      <div class="field-pair">
        <input
          type="color"
          class="input"
          aria-label="Pick a colour"
          value={HEX_COLOR.test(current) ? current : '#000000'}
          onInput={onInput}
        />
        <input {...shared} placeholder="#rrggbb" />
      </div>
    );
  }
  return <input {...shared} dir="auto" type={(TEXT_TYPES.get(format) ?? 'text') as 'text'} />;
}

/** A half-typed date sends no input event, so it is noticed on leaving the field. */
function blurred(onInput: (event: Event) => void): (event: Event) => void {
  return (event) => (event.currentTarget as HTMLInputElement).validity.badInput && onInput(event);
}

function localTime(iso: string): string {
  const date = new Date(iso);
  return Number.isNaN(date.getTime())
    ? ''
    : new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace(/:00$/, '');
}

export function NumberInput({ entry: { shape, value, text, label }, control, onChange }: InputProps): VNode {
  // Zod bounds every integer by the safe range, which is no range to show.
  const [min, max] = [shape.schema.minimum, shape.schema.maximum].map((bound) =>
    typeof bound === 'number' && Math.abs(bound) < Number.MAX_SAFE_INTEGER ? bound : undefined,
  );
  const step = Number(shape.schema.multipleOf) || (shape.type === 'integer' ? 1 : undefined);
  const onInput = ({ currentTarget }: Event): void => {
    const { value: typed, validity } = currentTarget as HTMLInputElement;
    onChange({
      text: typed,
      value: typed === '' ? undefined : Number(typed),
      problem: validity.badInput ? 'Enter a number.' : undefined,
    });
  };
  const shared = { min, max, value: text ?? String(value ?? ''), onInput };
  const box = <input {...control} {...shared} class="input" type="number" step={step ?? 'any'} />;
  if (min === undefined || max === undefined) return box;
  return (
    <div class="field-pair">
      <input
        {...shared}
        type="range"
        aria-label={`${label}, slider`}
        tabIndex={-1}
        step={step ?? 10 ** Math.floor(Math.log10((max - min) / 100))}
      />
      {box}
    </div>
  );
}

export function ChoiceInput({
  entry: { value, slot, shape },
  control,
  onChange,
  options,
}: InputProps & { options: Option[] }): VNode {
  const chosen = options.findIndex((option) => same(option.value, value));
  return (
    <select
      {...control}
      class="input"
      value={chosen}
      onChange={({ currentTarget }) => onChange({ value: options[Number(currentTarget.value)]?.value })}
    >
      {(chosen < 0 || !slot.required || shape.nullable) && (
        <option value={-1}>{slot.required && !shape.nullable ? 'Choose…' : 'None'}</option>
      )}
      {options.map(({ label }, index) => (
        <option key={index} value={index}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function ChoicesInput({
  entry: { value },
  onChange,
  options,
}: Omit<InputProps, 'control'> & { options: Option[] }): VNode {
  const has = (item: Json): boolean => listOf(value).some((each) => same(each, item));
  const toggled = (option: Option): Json[] =>
    options.filter((each) => has(each.value) !== (each === option)).map((each) => each.value);
  return (
    <div class="row field-choices">
      {options.map((option, index) => (
        <label key={index} class="field-check">
          <input type="checkbox" checked={has(option.value)} onChange={() => onChange({ value: toggled(option) })} />
          <bdi>{option.label}</bdi>
        </label>
      ))}
    </div>
  );
}

export function JsonInput({ entry: { value, text }, control, onChange }: InputProps): VNode {
  const parse = (typed: string): Partial<Entry> => {
    try {
      return { value: typed.trim() === '' ? undefined : JSON.parse(typed), problem: undefined };
    } catch (error) {
      return { value: undefined, problem: `This is not JSON: ${messageOf(error)}` };
    }
  };
  return (
    <textarea
      {...control}
      class="input field-json"
      rows={3}
      placeholder="JSON"
      spellcheck={false}
      value={text ?? JSON.stringify(value, undefined, 2) ?? ''}
      onInput={({ currentTarget }) => onChange({ text: currentTarget.value, ...parse(currentTarget.value) })}
    />
  );
}
