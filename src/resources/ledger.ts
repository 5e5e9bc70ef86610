interface Entry<Value> {
  /** Rises with each addition and is never used again, so it marks a place in the list whatever comes and goes. */
  serial: number;
  value: Value | undefined;
}

/** Values in the order added, which can be walked from any earlier place. */
export class Ledger<Value> {
  #entries: Entry<Value>[] = [];
  #serial = 0;
  #removed = 0;

  /** Returns a function that removes the value. Call it once. */
  add(value: Value): () => void {
    const entry: Entry<Value> = { serial: ++this.#serial, value };
    this.#entries.push(entry);
    return () => {
      entry.value = undefined;
      if (++this.#removed * 2 < this.#entries.length) return;
      this.#entries = this.#entries.filter((each) => each.value !== undefined);
      this.#removed = 0;
    };
  }

  /** Each value whose serial is at least `serial`, with that serial. */
  *from(serial: number): Generator<[serial: number, value: Value]> {
    const entries = this.#entries;
    let low = 0;
    for (let high = entries.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if ((entries[middle] as Entry<Value>).serial < serial) low = middle + 1;
      else high = middle;
    }
    for (let entry = entries[low]; entry; entry = entries[++low]) {
      if (entry.value !== undefined) yield [entry.serial, entry.value];
    }
  }
}
