// Bytes as text, five characters for each four. It is a sixteenth shorter than base64, which the page needs to stay
// within what hosts take. No character has to be escaped in HTML, in JSON or in a replacement pattern.
const DIGITS = '!#%()*+,-./0123456789:;=?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_abcdefghijklmnopqrstuvwxyz{|}';

export function toBase85(bytes: Uint8Array): string {
  const padded = new Uint8Array(4 * Math.ceil(bytes.length / 4));
  padded.set(bytes);
  const words = new DataView(padded.buffer);
  let text = '';
  for (let at = 0; at < padded.length; at += 4) {
    for (let power = 4; power >= 0; power--) text += DIGITS[Math.floor(words.getUint32(at) / 85 ** power) % 85];
  }
  // The last digit says how many bytes were added.
  return text + DIGITS[padded.length - bytes.length];
}

export function fromBase85(text: string): Uint8Array {
  const values = new Uint8Array(128);
  for (let value = 0; value < DIGITS.length; value++) values[DIGITS.charCodeAt(value)] = value;
  // This runs before the page's first paint, and reading bytes takes a third of the time of reading a string.
  const codes = new TextEncoder().encode(text);
  const words = new DataView(new ArrayBuffer(4 * Math.floor(text.length / 5)));
  for (let from = 0, to = 0; to < words.byteLength; to += 4) {
    let word = 0;
    for (const end = from + 5; from < end; from++)
      word = (Math.imul(word, 85) + (values[codes[from] as number] as number)) | 0;
    words.setInt32(to, word);
  }
  return new Uint8Array(words.buffer, 0, words.byteLength - DIGITS.indexOf(text.slice(-1)));
}
