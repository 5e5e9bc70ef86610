import type { JsonObject } from '../../base/json.ts';
import type { PackedRows } from '../cells/cell-table.ts';
import type { Delimiter } from '../values/locale.ts';
import { cellText } from '../values/text.ts';

/** `facts` has all that stood around the rows. */
export interface TableShape {
  kind: 'table';
  title?: string | undefined;
  headers: string[];
  rows: PackedRows;
  /** Given only if it may settle how a number is read. */
  delimiter?: Delimiter | undefined;
  facts?: JsonObject | undefined;
}

/** What some data turns out to be, as the dict of the kind that suits it. No shape drops any of the data. */
export type Shape =
  | TableShape
  | { kind: 'dashboard'; title?: string | undefined; components: Shape[]; columns: 1 }
  | { kind: 'json'; title?: string | undefined; value: unknown }
  | {
      kind: 'code';
      title?: string | undefined;
      text: string;
      language?: string | undefined;
      remark?: string | undefined;
    };

/** The model is told all of a table's facts, so they may take only this many characters. */
export const MAX_FACTS_LENGTH = 700;

/** A summary gives a title of up to this length whole. */
export const MAX_TITLE_LENGTH = 120;

/** One shape as it is, and several one below the other. */
export function together(shapes: Shape[]): Shape | undefined {
  return shapes.length > 1 ? { kind: 'dashboard', components: shapes, columns: 1 } : shapes[0];
}

export function partsOf(shape: Shape): Shape[] {
  return shape.kind === 'dashboard' ? shape.components : [shape];
}

/** Adds lines of words to the fact `notes`. They may be of any length until the shape is finished. */
export function withNotes(table: TableShape, added: string[]): TableShape {
  if (added.length === 0) return table;
  const { notes = [], ...others } = table.facts ?? {};
  return { ...table, facts: { notes: [notes, added].flat(), ...others } };
}

/** Adds a doubt about the table's figures, which every answer that gives one then repeats. */
export function withCaution(table: TableShape, added: string | undefined): TableShape {
  if (!added) return table;
  const caution = table.facts?.caution;
  return { ...table, facts: { ...table.facts, caution: caution ? `${cellText(caution)} ${added}` : added } };
}

/** A line without the marks that made it a heading. */
export function asTitle(line: string): string {
  return line.replace(/^[#*=\s-]+|(?<![*:=\s-])[*:=\s-]+$/g, '');
}
