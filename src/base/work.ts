// Long jobs are generators, so that one piece of code can run at once or in slices between which other requests are
// served.

/** A long job that yields wherever it may pause. Its steps should each take about a millisecond at most. */
export type Work<Value = void> = Generator<void, Value, void>;

const SLICE_MS = 8;
const BATCH_LENGTH = 8_192;

/** Paused jobs take one turn of the event loop each, so that many at once hold it no longer than one does. */
let lastTurn: Promise<void> = Promise.resolve();
let paused = 0;

export function runNow<Value>(work: Work<Value>): Value {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** Lets other requests in every few milliseconds, and stops with the signal's reason once that is aborted. */
export async function runInSlices<Value>(work: Work<Value>, signal?: AbortSignal): Promise<Value> {
  signal?.throwIfAborted();
  const slices = new Slices();
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    if (!slices.due()) continue;
    await slices.pause();
    signal?.throwIfAborted();
  }
}

/** Tells one job when it has had its share of the event loop. */
export class Slices {
  #end = performance.now() + (paused > 0 ? 1 : SLICE_MS);

  due(): boolean {
    return performance.now() >= this.#end;
  }

  async pause(): Promise<void> {
    paused++;
    lastTurn = lastTurn.then(() => new Promise((resume) => (globalThis.setImmediate ?? setTimeout)(resume)));
    await lastTurn;
    paused--;
    this.#end = performance.now() + SLICE_MS;
  }
}

/**
 * Lets several jobs need the same work, which is done once. Whichever of them is running takes its next step, so none
 * waits for one that was cancelled. If the work throws, it does so for each of them.
 */
export function shared<Value>(given: Work<Value>): () => Work<Value> {
  let state: { work: Work<Value> } | { value: Value } | { error: unknown } = { work: given };
  return function* () {
    while ('work' in state) {
      try {
        const step = state.work.next();
        if (step.done) state = { value: step.value };
      } catch (error) {
        state = { error };
      }
      yield;
    }
    if ('error' in state) throw state.error;
    return state.value;
  };
}

/** Covers 0 up to `length` in ranges of `size`, each of them one step. */
export function* inBatches(length: number, run: (from: number, to: number) => void, size: number = BATCH_LENGTH): Work {
  for (let from = 0; from < length; from += size) {
    run(from, Math.min(length, from + size));
    yield;
  }
}

/** For work that costs up to a few microseconds an index, where a call for each does not matter. */
export function forEachIndex(length: number, run: (index: number) => void, size = 256): Work {
  const runRange = (from: number, to: number): void => {
    for (let index = from; index < to; index++) run(index);
  };
  return inBatches(length, runRange, size);
}
