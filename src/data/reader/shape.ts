// A shape is what the reader has found a text or a file to be: a table, JSON, plain text, or several of those together.
import type { JsonObject } from '../../base/json.ts';
import { clip } from '../../base/text.ts';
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

export interface TextShape {
  kind: 'code';
  title?: string | undefined;
  text: string;
  language?: string | undefined;
  remark?: string | undefined;
}

/** What some data turns out to be, as the dict of the kind that suits it. No shape drops any of the data. */
export type Shape =
  | TableShape
  | { kind: 'dashboard'; title?: string | undefined; components: Shape[]; columns: 1 }
  | { kind: 'json'; title?: string | undefined; value: unknown }
  | TextShape;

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

/** Says on each table and JSON value of a shape in which locale its text was written. */
export function writtenIn(shape: Shape, locale: string | undefined): Shape {
  if (locale === undefined || shape.kind === 'code') return shape;
  if (shape.kind !== 'dashboard') return Object.assign({ locale }, shape);
  return { ...shape, components: shape.components.map((part) => writtenIn(part, locale)) };
}

/** The last part of a URI's path. */
export function fileNameIn(uri: string): string {
  const last =
    uri
      .replace(/[?#].*/s, '')
      .split(/[\\/]/)
      .findLast(Boolean) ?? uri;
  try {
    return clip(decodeURIComponent(last), MAX_TITLE_LENGTH);
  } catch {
    return clip(last, MAX_TITLE_LENGTH);
  }
}

/** Each table of a workbook names the file too, since it may come to stand beside those of another. */
export function titledByFile(shape: Shape, name: string): Shape {
  const title = [name, shape.title].filter(Boolean).join(': ');
  if (shape.kind !== 'dashboard') return { ...shape, title };
  return { ...shape, title, components: shape.components.map((part) => titledByFile(part, name)) };
}

/** The parts of a shape with no dashboard among them. A dashboard's title goes before those of its parts. */
export function flatParts(shape: Shape, lead?: string): Shape[] {
  const title = lead && !shape.title?.startsWith(lead) ? [lead, shape.title].filter(Boolean).join(' ') : shape.title;
  return shape.kind === 'dashboard'
    ? shape.components.flatMap((part) => flatParts(part, title))
    : [{ ...shape, title }];
}

/** At least one shape as one, with no dashboard inside another. */
export function asOne(shapes: Shape[]): Shape {
  const [first] = shapes as [Shape];
  if (shapes.length > 1) return together(shapes.flatMap((shape) => flatParts(shape))) as Shape;
  return first.kind === 'dashboard'
    ? { ...first, components: first.components.flatMap((part) => flatParts(part)) }
    : first;
}
