import Anser from 'anser';
import type { Look, Rgb, Span } from '../types.ts';
import { coloredText, SGR } from './escapes.ts';
import type { Lines } from './lines.ts';

/** How far back a colour that was never reset is looked for, in characters and in escapes. */
const [LOOKBACK, LOOKBACK_ESCAPES] = [10_000, 32];

/** Follows ANSI colours down the lines of a text. A colour lasts past the end of its line, as in a terminal. */
export class Pen {
  readonly #lines: Lines;
  readonly #anser = new Anser();
  #look: Look | undefined;
  #readUpTo = 0;

  constructor(lines: Lines) {
    this.#lines = lines;
  }

  /** Lines must be asked for in order, but may be skipped. */
  spansOf(index: number): Span[] {
    const start = this.#lines.startOf(index);
    const skipped = this.#lines.text.slice(Math.max(this.#readUpTo, start - LOOKBACK), start);
    if (skipped.length === LOOKBACK) this.#apply('0');
    for (const [, codes = ''] of [...skipped.matchAll(SGR)].slice(-LOOKBACK_ESCAPES)) this.#apply(codes);
    this.#readUpTo = this.#lines.startOf(index + 1);

    const spans: Span[] = [];
    let place = 0;
    // Splitting gives text and codes in turn.
    for (const [turn, piece] of coloredText(this.#lines.raw(index)).split(SGR).entries()) {
      if (turn % 2 === 1) this.#apply(piece);
      else if (piece !== '') {
        if (this.#look) spans.push([place, place + piece.length, this.#look]);
        place += piece.length;
      }
    }
    return spans;
  }

  #apply(codes: string): void {
    const { fg, bg, decorations = [] } = this.#anser.ansiToJson(`\x1b[${withoutColons(codes)}m `).at(-1) ?? {};
    const look = {
      ...(fg && { color: rgbOf(fg) }),
      ...(bg && { background: rgbOf(bg) }),
      ...(decorations.length > 0 && { decorations: [...decorations] }),
    };
    this.#look = Object.keys(look).length > 0 ? look : undefined;
  }
}

/** Anser does not know the newer spelling, as in `38:2::255:0:0` and the curly underline `4:3`. */
function withoutColons(codes: string): string {
  return codes
    .replace(/\b4:(\d)/g, (_, style) => (style === '0' ? '24' : '4'))
    .replace(/\b([34]8:2):\d*(?=:\d+:\d+:\d)/g, '$1')
    .replaceAll(':', ';');
}

function rgbOf(channels: string): Rgb {
  return channels.split(',').map(Number) as Rgb;
}
