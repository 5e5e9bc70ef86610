import { isObject } from '../../base/json.ts';
import { runNow } from '../../base/work.ts';
import { piecesOf, wordsBeside } from './blocks.ts';
import type { TableShape } from './shape.ts';
import { shapeOf } from './shape-of.ts';

/** The tables in a result as a host passed it on, and what its other blocks say. */
export function tablesIn(texts: string[], structured: unknown): { tables: TableShape[]; words: string } {
  const pieces = runNow(piecesOf(texts)).filter(({ shape }) => shape.kind === 'table');
  if (pieces.length > 0)
    return { tables: pieces.map(({ shape }) => shape as TableShape), words: wordsBeside(texts, pieces) };
  // Python's SDK writes a list of one record as that record.
  const list = isObject(structured) && structured.result;
  const isRecordAlone = Array.isArray(list) && list.length === 1 && texts.length === 1 && texts[0]?.[0] === '{';
  const shape = runNow(shapeOf(isRecordAlone ? `[${texts[0]}]` : mayBeRounded(structured) ? null : structured));
  return { tables: shape.kind === 'table' ? [shape] : [], words: isRecordAlone ? '' : texts.join('\n') };
}

/** The host has parsed structured content, which changes the last digits of a long id. */
function mayBeRounded(value: unknown): boolean {
  if (typeof value === 'number') return Number.isInteger(value) && !Number.isSafeInteger(value);
  return typeof value === 'object' && value !== null && Object.values(value).some(mayBeRounded);
}
