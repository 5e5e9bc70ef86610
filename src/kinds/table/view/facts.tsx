import type { VNode } from 'preact';
import { isObject, type Json, type JsonObject } from '../../../base/json.ts';

export function Facts({ facts }: { facts: JsonObject }): VNode {
  return (
    <dl class="table-facts hint">
      {Object.entries(facts).map(([name, value]) => (
        <div key={name}>
          <dt dir="auto">{name}</dt> <dd dir="auto">{inWords(value)}</dd>
        </div>
      ))}
    </dl>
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
