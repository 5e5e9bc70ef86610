/** V8 hashes a longer string by its length alone, so many of one length would make a Map quadratic. */
const HASHED_LENGTH = 16_383;

/** A Map from text that stays fast for long keys. It takes up to 16 million. */
export class TextMap<Value> {
  readonly #short = new Map<string, Value>();
  readonly #long = new Map<string, Value>();
  readonly #pieces = new Map<string, number>();
  #last = { text: '', key: '' };

  get(text: string): Value | undefined {
    return text.length <= HASHED_LENGTH ? this.#short.get(text) : this.#long.get(this.#byPieces(text));
  }

  set(text: string, value: Value): void {
    if (text.length <= HASHED_LENGTH) this.#short.set(text, value);
    else this.#long.set(this.#byPieces(text), value);
  }

  #byPieces(text: string): string {
    if (text === this.#last.text) return this.#last.key;
    let key = '';
    for (let start = 0; start < text.length; start += HASHED_LENGTH) {
      const piece = text.slice(start, start + HASHED_LENGTH);
      if (!this.#pieces.has(piece)) this.#pieces.set(piece, this.#pieces.size);
      key += `${this.#pieces.get(piece)} `;
    }
    this.#last = { text, key };
    return key;
  }
}
