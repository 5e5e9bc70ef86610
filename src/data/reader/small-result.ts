// Finds the tables in a small result that the proxy left untouched, so that the page can draw them.
import { isObject } from '../../base/json.ts';
import { runNow } from '../../base/work.ts';
import { piecesOf, withRestHeeded, wordsBeside } from './blocks.ts';
import { fileNameIn, flatParts, type Shape, type TableShape, titledByFile } from './shape.ts';
import { shapeOf } from './shape-of.ts';

/** A longer file that the proxy let pass was not labelled as data. */
const MAX_FILE_LENGTH = 100_000;

/** A result as a host passed it on. */
export interface SmallResult {
  /** Of its text blocks. */
  texts: string[];
  /** Its embedded resources that are text. */
  files: { uri: string; text: string }[];
  structured: unknown;
}

/** The tables in a result, and what the rest of its text says. */
export function tablesIn({ texts, files, structured }: SmallResult): { tables: TableShape[]; words: string } {
  const pieces = runNow(piecesOf(texts)).filter(({ shape }) => isTables(shape));
  const ofFiles = files.flatMap(({ uri, text }) => {
    const name = fileNameIn(uri);
    return text.length > MAX_FILE_LENGTH ? [] : titledByFile(runNow(shapeOf(text, name)), name);
  });
  const shapes = [...pieces.map(({ shape }) => shape), ...ofFiles.filter(isTables)];
  if (shapes.length > 0) {
    return drawn(runNow(withRestHeeded(shapes, texts, pieces, structured)), wordsBeside(texts, pieces));
  }
  // Python's SDK writes a list of one record as that record.
  const list = isObject(structured) && structured.result;
  const isRecordAlone = Array.isArray(list) && list.length === 1 && texts.length === 1 && texts[0]?.[0] === '{';
  const shape = runNow(shapeOf(isRecordAlone ? `[${texts[0]}]` : mayBeRounded(structured) ? null : structured));
  const words = isRecordAlone ? [] : texts;
  return drawn(runNow(withRestHeeded([shape].filter(isTables), words, [], undefined)), words.join('\n'));
}

/** Whether it is tables, with nothing beside them but text. */
function isTables(shape: Shape): boolean {
  const kinds = flatParts(shape).map(({ kind }) => kind);
  return kinds.includes('table') && !kinds.includes('json');
}

function drawn(shapes: Shape[], words: string): { tables: TableShape[]; words: string } {
  const parts = shapes.flatMap((shape) => flatParts(shape));
  const notes = parts.flatMap((part) => (part.kind === 'code' ? part.text : []));
  return { tables: parts.filter((part) => part.kind === 'table'), words: [words, ...notes].filter(Boolean).join('\n') };
}

/** The host has parsed structured content, which changes the last digits of a long id. */
function mayBeRounded(value: unknown): boolean {
  if (typeof value === 'number') return Number.isInteger(value) && !Number.isSafeInteger(value);
  return typeof value === 'object' && value !== null && Object.values(value).some(mayBeRounded);
}
