// Shows what holds for a whole table, such as a total or a note that stood beside its rows.
import type { VNode } from 'preact';
import { isObject, type Json, type JsonObject } from '../../../base/json.ts';

/** What stood around a table's rows. The caution comes first, since it bears on every figure below it. */
export function Facts({ facts, headers }: { facts: JsonObject; headers: readonly string[] }): VNode {
  const { caution, ...others } = facts;
  const entries = Object.entries(others);
  return (
    <div class="table-facts hint">
      {caution !== undefined && (
        <p class="table-caution" dir="auto">
          {inWords(caution)}
        </p>
      )}
      {entries.length > 0 && (
        <dl>
          {entries.map(([name, value]) => {
            const lines = linesOf(name, value, headers);
            return (
              <div key={name} class={lines && 'table-fact-lines'}>
                <dt dir="auto">{name}</dt> {lines ?? <dd dir="auto">{inWords(value)}</dd>}
              </div>
            );
          })}
        </dl>
      )}
    </div>
  );
}

/** A line for each note, or for each row of the table, such as a total. Nothing for any other fact. */
function linesOf(name: string, value: Json, headers: readonly string[]): VNode[] | undefined {
  const items = Array.isArray(value) ? value : [value];
  if (items.length === 0) return undefined;
  if (name === 'notes') return items.map((note) => <dd dir="auto">{inWords(note)}</dd>);
  const isRow = (item: Json): item is JsonObject =>
    isObject(item) && Object.keys(item).length > 0 && Object.keys(item).every((key) => headers.includes(key));
  return items.every(isRow) ? items.map((row) => <Row row={row} headers={headers} />) : undefined;
}

/** It goes by the headers, since JavaScript lists keys such as `2023` before all others. */
function Row({ row, headers }: { row: JsonObject; headers: readonly string[] }): VNode {
  const names = [...new Set(headers)].filter((name) => Object.hasOwn(row, name));
  return (
    <dd class="table-fact-row">
      {names.map((name) => (
        <span key={name} dir="auto">
          <span class="hint">{name}:</span> {inWords(row[name] as Json, true)}
        </span>
      ))}
    </dd>
  );
}

function inWords(value: Json, isInside = false): string {
  if (typeof value === 'string' && value !== '') return value;
  if (typeof value !== 'object' || value === null || Object.keys(value).length === 0) return JSON.stringify(value);
  const items = isObject(value)
    ? Object.entries(value).map(([key, item]) => `${key}: ${inWords(item, true)}`)
    : value.map((item) => inWords(item, true));
  return isInside ? `(${items.join(' · ')})` : items.join(' · ');
}
