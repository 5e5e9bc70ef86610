// A string that is cut from a longer one keeps all of that in memory. Content is held for hours, so it takes its own
// copy.

/** V8 makes a slice or a join of this length or more by pointing into its sources, which then stay in memory. */
const LEAST_SHARING_LENGTH = 13;
/** V8 holds a string with one of these at two bytes a character, and so too all that is cut from it. */
const WIDE = /[^\0-\xff]/;

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** The same text, holding on to no other, and at one byte a character where that is enough. */
export function ownCopy(text: string): string {
  if (text.length < LEAST_SHARING_LENGTH) return text;
  if (WIDE.test(text)) return [text.slice(0, 1), text.slice(1)].join('');
  return text.length < 256 ? JSON.parse(JSON.stringify(text)) : decoder.decode(encoder.encode(text));
}

/** What V8 spends on a string that holds on to no other. */
export function textBytes(text: string): number {
  return 16 + 8 * Math.ceil((text.length * (WIDE.test(text) ? 2 : 1)) / 8);
}

/** A text that is known to hold on to no other, which content can take with no copy. */
export class OwnedText {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}
