// Puts typed columns into a DuckDB table.
import {
  DOUBLE,
  type DuckDBAppender,
  DuckDBDataChunk,
  DuckDBTimestampValue,
  type DuckDBType,
  type DuckDBVector,
  ENUM,
  TIMESTAMP,
  VARCHAR,
} from '@duckdb/node-api';
import type { Batch, BatchColumn } from '../batches.ts';

/** DuckDB takes so many rows at once. */
const CHUNK_LENGTH = 2_048;
const LEAST_REPEATS = 16;
/** The texts that an ENUM would change. */
const NO_MEMBER = /[\0\p{Cs}]/u;

/** The appender casts each column to the type that its table has. */
export function appendBatch(appender: DuckDBAppender, { length, columns }: Batch): void {
  const chunk = DuckDBDataChunk.create(columns.map(typeOf));
  for (let from = 0; from < length; from += CHUNK_LENGTH) {
    chunk.reset();
    chunk.rowCount = Math.min(CHUNK_LENGTH, length - from);
    for (const [index, column] of columns.entries()) {
      const vector = chunk.getColumnVector(index);
      fill(vector, column, from);
      vector.flush();
    }
    appender.appendDataChunk(chunk);
  }
}

function typeOf(column: BatchColumn): DuckDBType {
  if (!('texts' in column)) return column.areTimes ? TIMESTAMP : DOUBLE;
  // A text that comes often crosses into DuckDB once as a member of an ENUM, which is three times as quick.
  const members = column.texts.filter((text) => text !== null);
  const repeats = members.length > 0 && members.length * LEAST_REPEATS <= column.codes.length;
  return repeats && !members.some((text) => NO_MEMBER.test(text)) ? ENUM([...new Set(members)]) : VARCHAR;
}

function fill(vector: DuckDBVector, column: BatchColumn, from: number): void {
  const { itemCount } = vector;
  if ('texts' in column) {
    const { texts, codes } = column;
    for (let row = 0; row < itemCount; row++) vector.setItem(row, texts[codes[from + row] as number] ?? null);
    return;
  }
  const { numbers, areTimes } = column;
  for (let row = 0; row < itemCount; row++) {
    const number = numbers[from + row] as number;
    if (Number.isNaN(number)) vector.setItem(row, null);
    else vector.setItem(row, areTimes ? new DuckDBTimestampValue(microseconds(number)) : number);
  }
}

/** Far from 1970, a double cannot hold every microsecond, so the whole milliseconds are kept apart. */
function microseconds(milliseconds: number): bigint {
  const product = Math.round(milliseconds * 1_000);
  return Number.isSafeInteger(product) ? BigInt(product) : BigInt(Math.round(milliseconds)) * 1_000n;
}
