// In SQLite a cell has a type and a column has none, so a column is taken for what most of its first cells are.
import { isPlaceholder } from '../../data/values/text.ts';
import type { Storage, Typing } from './dialect.ts';

const NUMERAL = /^[-+]?((0|[1-9]\d{0,14})(\.\d+)?|\.\d+)$/;
const TIME = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)? ?(Z|[-+]\d\d(:\d\d)?)?)?$/;

/** Each cell is its type, a colon and the start of its text. */
export function typingOfCells(cells: readonly string[]): Typing {
  const texts = cells.map((cell) => cell.slice(cell.indexOf(':') + 1).trim());
  const storages = cells.flatMap((cell, index) => storageOf(cell.split(':')[0], texts[index] as string) ?? []);
  const areMost = (...wanted: Storage[]): boolean =>
    2 * storages.filter((storage) => wanted.includes(storage)).length > storages.length;
  // One leading zero or one telephone number shows that the digits are codes.
  if (areMost('double') && !texts.some((text) => /^(0\d+|\+\d{9,})$/.test(text))) {
    return { storage: 'double', loose: true, fractional: texts.some((text) => /\.\d*[1-9]/.test(text)) };
  }
  if (areMost('date', 'clock', 'instant')) {
    return { storage: (['instant', 'clock', 'date'] as const).find((each) => storages.includes(each)), loose: true };
  }
  if (areMost('binary')) return { storage: 'binary' };
  return { storage: cells.length === 0 ? undefined : areMost('json') ? 'json' : 'text' };
}

function storageOf(type: string | undefined, text: string): Storage | undefined {
  if (type === 'blob') return 'binary';
  if (type !== 'text' || NUMERAL.test(text)) return 'double';
  const [time, hours, , , zone] = TIME.exec(text) ?? [];
  if (time) return zone ? 'instant' : hours ? 'clock' : 'date';
  if (isPlaceholder(text)) return undefined;
  return /^(\{\s*["}]|\[\s*["{[\]\d-])/.test(text) ? 'json' : 'text';
}
