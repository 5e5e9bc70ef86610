// The records that a stored text is made of. Each is a line with a name and perhaps an argument. The line `characters N`
// is followed by that many UTF-16 code units as they are, and a line break, since escaping a long text is slow.
import { cutPoint } from '../base/text.ts';

/** This many characters are written or read in about a millisecond. */
export const PIECE_LENGTH: number = 256 * 1024;

export type Pieces = AsyncIterable<string> | Iterable<string>;

export interface TextRecord {
  name: string;
  argument: string;
  /** Of a `characters` or an `escaped` record. */
  characters?: string;
}

export function record(name: string, value?: unknown): string {
  return value === undefined ? `${name}\n` : `${name} ${JSON.stringify(value)}\n`;
}

/** Half a surrogate pair cannot be written as UTF-8, so a piece that has one is a JSON string. */
export function* characterRecords(text: string): Generator<string> {
  for (let from = 0; from < text.length; ) {
    const piece = text.slice(from, cutPoint(text, from + PIECE_LENGTH));
    const isWhole = (piece as string & { isWellFormed(): boolean }).isWellFormed();
    yield isWhole ? `characters ${piece.length}\n${piece}\n` : record('escaped', piece);
    from += piece.length;
  }
}

/** However the text is cut into pieces. A last record that is not whole is left out. */
export async function* recordsOf(pieces: Pieces): AsyncGenerator<TextRecord> {
  let text = '';
  /** No record is whole until the text is this long. */
  let needed = 0;
  for await (const piece of pieces) {
    text += piece;
    if (text.length < needed) continue;
    let at = 0;
    needed = 0;
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', at)) {
      const line = text.slice(at, end);
      const name = line.slice(0, 16).split(' ')[0] as string;
      const argument = line.slice(name.length + 1);
      const next = end + 1 + (name === 'characters' ? Number(argument) + 1 : 0);
      if (next > text.length) {
        needed = next - at;
        break;
      }
      if (text[next - 1] !== '\n') throw new SyntaxError('The stored result is damaged.');
      if (name === 'characters') yield { name, argument, characters: text.slice(end + 1, next - 1) };
      else yield { name, argument, ...(name === 'escaped' && { characters: JSON.parse(argument) }) };
      at = next;
    }
    text = text.slice(at);
  }
}
