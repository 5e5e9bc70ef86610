// Ways to keep the outcome of work, so that it need not be done again.

/** Where work that can be done again is kept for next time. Whoever provides it decides for how long. */
export interface Kept {
  get<Value>(key: string): Value | undefined;
  set(key: string, value: unknown, bytes: number): void;
}

/** Keeps the latest values that fit in `room` bytes, and always the very last. */
export class LatestKept implements Kept {
  bytes = 0;
  readonly #entries = new Map<string, { value: unknown; bytes: number }>();
  readonly #room: () => number;
  readonly #onResize: () => void;

  constructor(room: () => number, onResize: () => void = () => {}) {
    this.#room = room;
    this.#onResize = onResize;
  }

  get<Value>(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    if (entry && this.#entries.delete(key)) this.#entries.set(key, entry);
    return entry?.value as Value | undefined;
  }

  set(key: string, value: unknown, valueBytes: number): void {
    const bytes = valueBytes + 2 * key.length + 256;
    this.#drop(key);
    for (const oldest of this.#entries.keys()) {
      if (this.bytes + bytes <= this.#room()) break;
      this.#drop(oldest);
    }
    this.#entries.set(key, { value, bytes });
    this.bytes += bytes;
    this.#onResize();
  }

  #drop(key: string): void {
    this.bytes -= this.#entries.get(key)?.bytes ?? 0;
    this.#entries.delete(key);
  }
}

/** Does `work` once for each object, and keeps the answer for as long as the object lives. */
export function memo<Key extends object, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const answers = new WeakMap<Key, Value>();
  return (key) => {
    if (!answers.has(key)) answers.set(key, work(key));
    return answers.get(key) as Value;
  };
}

/** Makes the value at its first use. */
export function lazy<Value>(make: () => Value): () => Value {
  let made: Value | undefined;
  return () => (made ??= make());
}
