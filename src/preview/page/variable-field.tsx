import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { CLOSE_ICON, IconButton } from '../../ui/components.tsx';
import { Select } from './select.tsx';
import { type Suggest, SuggestingInput } from './suggesting-input.tsx';
import { BLANK_ROW, type Entered, type Row, type Shape } from './variable-value.ts';

interface VariableFieldProps {
  name: string;
  entered: Entered;
  /** A variable with a prefix length takes only text. */
  isTextOnly: boolean;
  suggesterAt(row: number): Suggest;
  onChange(entered: Entered): void;
}

/** One variable of a template: text, a list, or pairs of keys and values. */
export function VariableField({ name, entered, isTextOnly, suggesterAt, onChange }: VariableFieldProps): VNode {
  const id = useId();
  const { shape } = entered;
  const rows = shape === 'text' ? entered.rows.slice(0, 1) : entered.rows;
  const box = useRef<HTMLDivElement>(null);
  const rowToFocus = useRef<number>(undefined);
  useLayoutEffect(() => {
    if (rowToFocus.current !== undefined) box.current?.children[rowToFocus.current]?.querySelector('input')?.focus();
    rowToFocus.current = undefined;
  });

  const edit = (index: number, changes: Partial<Row>): void =>
    onChange({ shape, rows: entered.rows.map((row, at) => (at === index ? { ...row, ...changes } : row)) });
  function setRows(changed: Row[], focused: number): void {
    rowToFocus.current = focused;
    onChange({ shape, rows: changed });
  }

  return (
    <div class="variable">
      <code id={id}>{name}</code>
      <div ref={box} class="stack">
        {rows.map(({ key, value }, index) => (
          <div key={index} class="item">
            {shape === 'pairs' && (
              <input
                class="input"
                aria-label={`${name}, key ${index + 1}`}
                placeholder="key"
                spellcheck={false}
                value={key}
                onInput={(event) => edit(index, { key: event.currentTarget.value })}
              />
            )}
            <SuggestingInput
              label={shape === 'text' ? name : `${name}, ${shape === 'list' ? 'item' : 'value'} ${index + 1}`}
              value={value}
              suggest={suggesterAt(index)}
              onInput={(typed) => edit(index, { value: typed })}
            />
            {rows.length > 1 && (
              <IconButton
                label={`Remove ${index + 1} from ${name}`}
                path={CLOSE_ICON}
                onClick={() => setRows(rows.toSpliced(index, 1), Math.max(0, index - 1))}
              />
            )}
          </div>
        ))}
      </div>
      <div class="row">
        {!isTextOnly && (
          <Select<Shape>
            label="Shape"
            describedBy={id}
            value={shape}
            options={[
              ['text', 'Text'],
              ['list', 'List'],
              ['pairs', 'Pairs'],
            ]}
            onChange={(to) => onChange({ ...entered, shape: to })}
          />
        )}
        {shape !== 'text' && (
          <button
            type="button"
            class="button"
            aria-describedby={id}
            onClick={() => setRows([...rows, BLANK_ROW], rows.length)}
          >
            {shape === 'list' ? 'Add an item' : 'Add a pair'}
          </button>
        )}
      </div>
    </div>
  );
}
