import type { Kind } from '../kind.ts';
import type { Json } from '../model.ts';
import { count, heading, inline, listWithin } from '../text.ts';

export const table: Kind<'table'> = {
  parse(fields, intake) {
    const headers = intake.required(fields, 'headers', (value) => intake.list(value, intake.string));
    const row = (value: unknown, index: number): Json[] => {
      const cells = intake.list(value, intake.json);
      if (cells.length === headers.length) return cells;
      return intake.fail(`row ${index + 1} has ${count(cells.length, 'cell')}, not ${headers.length}`);
    };
    return {
      headers,
      rows: intake.required(fields, 'rows', (value) => intake.list(value, row)),
      ...intake.optional(fields, 'title', intake.string),
    };
  },
  summarize: ({ headers, rows, title }, room) =>
    listWithin(`${heading('Table', title)}: ${count(rows.length, 'row')}.\n${headers.join(' | ')}`, rows, room, (row) =>
      row.map((cell) => inline(cell, 80)).join(' | '),
    ),
  grid: (payload) => payload,
  view: ({ headers, rows, title }) => ({ headers, rows, title }),
};
