// The field for one variable of a template. Each item has its own input, so no character has to be escaped.

import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { isObject } from '../../base/json.ts';
import { CLOSE_ICON, IconButton } from '../../ui/components.tsx';
import { Select } from './controls.tsx';
import { type Suggest, SuggestingInput } from './suggesting-input.tsx';

type VariableShape = 'text' | 'list' | 'pairs';

interface Row {
  key: string;
  value: string;
}

/** What the person has entered for a variable. It keeps every row, so a change of shape loses nothing. */
export interface VariableInput {
  shape: VariableShape;
  rows: Row[];
}

export type Value = string | string[] | Record<string, string>;

const BLANK_ROW: Row = { key: '', value: '' };

export function enteredFrom(given: unknown, blankShape: VariableShape): VariableInput {
  const row = (value: unknown, key = ''): Row => ({ key, value: String(value ?? '') });
  const filled = (shape: VariableShape, rows: Row[]): VariableInput => ({
    shape,
    rows: rows.length > 0 ? rows : [BLANK_ROW],
  });
  if (Array.isArray(given))
    return filled(
      'list',
      given.map((item) => row(item)),
    );
  if (isObject(given))
    return filled(
      'pairs',
      Object.entries(given).map(([key, item]) => row(item, key)),
    );
  return filled(given == null ? blankShape : 'text', [row(given)]);
}

/** Nothing if it is blank, which leaves it out of the URI. */
export function givenValue({ shape, rows }: VariableInput): Value | undefined {
  if (shape === 'text') return rows[0]?.value || undefined;
  const filled = rows.filter((row) => (shape === 'list' ? row.value : row.key));
  if (filled.length === 0) return undefined;
  return shape === 'list'
    ? filled.map(({ value }) => value)
    : Object.fromEntries(filled.map(({ key, value }) => [key, value]));
}

/** Completion's context takes only strings, so a list or a map is written as RFC 6570 writes a plain one. */
export function asContext(value: Value): string {
  return typeof value === 'string' ? value : (Array.isArray(value) ? value : Object.entries(value).flat()).join(',');
}

interface VariableFieldProps {
  name: string;
  entered: VariableInput;
  /** A variable with a prefix length takes only text. */
  isTextOnly: boolean;
  suggesterAt(row: number): Suggest;
  onChange(entered: VariableInput): void;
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
          <Select<VariableShape>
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
