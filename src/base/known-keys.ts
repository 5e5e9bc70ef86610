// Finds the keys that an object should not have, and the names that were probably meant.
import { memo } from './kept.ts';
import { oneLine } from './text.ts';

/** Comparing takes time by the product of two lengths, and nobody types a longer name by hand. */
const MAX_NAME_LENGTH = 64;
const LEAST_SHARED_LENGTH = 3;
const MAX_REMEMBERED = 1_000;

export interface Strictness {
  /** The object may have keys of its own, so a key is a fault only if it misspells a known key that is absent. */
  open?: boolean;
}

/** For each list of known keys, the one that each other key misspells. A large tree has the same keys in every node. */
const slipsOf = memo((_known: readonly string[]) => new Map<string, string | undefined>());

/** Names each key of the object that is not `known`, whatever its value, and says what to write instead. */
export function* keyFaults(given: object, known: readonly string[], { open }: Strictness = {}): Generator<string> {
  for (const key of Object.keys(given)) {
    if (known.includes(key)) continue;
    const meant = open ? rememberedSlip(key, known) : nearestName(key, known);
    if (open && (meant === undefined || Reflect.get(given, meant) !== undefined)) continue;
    const others = known.length > 0 ? `The keys are ${known.join(', ')}.` : 'It takes no options.';
    yield `unknown key "${oneLine(key, 60)}". ${meant === undefined ? others : `Did you mean "${meant}"?`}`;
  }
}

function rememberedSlip(key: string, known: readonly string[]): string | undefined {
  const slips = slipsOf(known);
  if (slips.size > MAX_REMEMBERED) slips.clear();
  if (!slips.has(key)) slips.set(key, misspeltName(key, known));
  return slips.get(key);
}

/** The name to suggest in place of `given`: one that it misspells, or else one that is a part of it or has it as a part. */
export function nearestName(given: string, names: readonly string[]): string | undefined {
  const overlaps = (name: string): boolean => {
    const [short, long] = [plain(given), plain(name)].sort((a, b) => a.length - b.length) as [string, string];
    return short.length >= LEAST_SHARED_LENGTH && long.includes(short);
  };
  return misspeltName(given, names) ?? (given.length > MAX_NAME_LENGTH ? undefined : names.find(overlaps));
}

/** The name that differs least from `given`, if only by case, separators and a slip of the hand or two. */
function misspeltName(given: string, names: readonly string[]): string | undefined {
  if (given.length > MAX_NAME_LENGTH) return undefined;
  const typed = plain(given);
  let best: { name: string; edits: number } | undefined;
  for (const name of names) {
    const meant = plain(name);
    // One letter turns a short name into another word, as it turns `id` into `pid`.
    const allowed = Math.min(2, Math.floor(Math.max(typed.length, meant.length) / 4));
    if (Math.abs(typed.length - meant.length) > allowed) continue;
    const edits = editsBetween(typed, meant);
    if (edits <= allowed && edits < (best?.edits ?? Infinity)) best = { name, edits };
  }
  return best?.name;
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

/** How many letters must be added, dropped, replaced or swapped with a neighbour to turn one text into the other. */
function editsBetween(from: string, to: string): number {
  // The cell at `row` and `column` has the answer for that many letters of each text.
  const table: number[][] = [];
  const at = (row: number, column: number): number => table[row]?.[column] ?? Infinity;
  for (let row = 0; row <= from.length; row++) {
    const cells = [row];
    table.push(cells);
    for (let column = 1; column <= to.length; column++) {
      const isSame = from[row - 1] === to[column - 1];
      const isSwap = from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1];
      const addOrDrop = Math.min(at(row, column - 1), at(row - 1, column)) + 1;
      const replace = at(row - 1, column - 1) + (isSame ? 0 : 1);
      cells.push(Math.min(addOrDrop, replace, isSwap ? at(row - 2, column - 2) + 1 : Infinity));
    }
  }
  return at(from.length, to.length);
}
