import type { ViewFilter } from './view-query.ts';

const OPERATORS = ['<=', '>=', '!=', '<', '>', '='] as const;

/** What a person types over a column: `>10`, `=sun`, `1..5`, or text to look for. A bare number means that number. */
export function filtersFrom(typed: string, column: number, numeric: boolean): ViewFilter[] {
  const text = typed.trim();
  const op = OPERATORS.find((each) => text.startsWith(each));
  const value = text.slice(op?.length).trim();
  if (value === '') return op === '=' || op === '!=' ? [{ column, op: op === '=' ? 'empty' : 'not empty', value }] : [];
  if (op) return [{ column, op, value }];
  const [, from, to] = /^(-?\d[^ ]*?) *\.\. *(-?\d[^ ]*)$/.exec(text) ?? [];
  if (from && to)
    return [
      { column, op: '>=', value: from },
      { column, op: '<=', value: to },
    ];
  return [{ column, op: numeric && Number.isFinite(Number(value)) ? '=' : 'contains', value }];
}
