import type { Operand } from '../query.ts';
import type { skippedRemark } from '../remarks.ts';
import { type Span, spanOf } from '../values/operands.ts';
import type { Column } from './column.ts';
import type { Notes } from './notes.ts';
import type { RowTest } from './rows.ts';

/** A comparison, and by code the texts that it cannot compare. */
export interface Comparison {
  column: Column;
  test: RowTest;
  skips?: Uint8Array | undefined;
  /** What is said of those, if not that they were skipped. */
  remark?: typeof skippedRemark;
}

export function notedSpan({ info }: Column, value: Operand, notes: Notes): Span | undefined {
  notes.addDoubt(info);
  return spanOf(info, value, (sentence) => notes.add(sentence));
}

/** With both ends included. */
export function rangeOf({ from, until }: Span): [least: number, most: number] {
  return [from, until === undefined ? from : nextTo(until, -1)];
}

/** The nearest double above or below, or NaN if there is none. */
export function nextTo(amount: number, direction: 1 | -1): number {
  if (amount === 0) return direction * Number.MIN_VALUE;
  const bits = new BigInt64Array(Float64Array.of(amount).buffer);
  bits[0] = (bits[0] as bigint) + BigInt(direction * Math.sign(amount));
  return new Float64Array(bits.buffer)[0] as number;
}
