import { useLayoutEffect, useState } from 'preact/hooks';

/** State that lives outside the components, and tells them when it changes. */
export class Watched {
  readonly #watchers = new Set<() => void>();

  /** Gives a function that stops the watching. */
  watch(watcher: () => void): () => void {
    this.#watchers.add(watcher);
    return () => void this.#watchers.delete(watcher);
  }

  until(holds: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => void (holds() && resolve(stop()));
      const stop = this.watch(check);
      check();
    });
  }

  protected changed(): void {
    for (const watcher of this.#watchers) watcher();
  }
}

export function useWatched(watched: Watched): void {
  const [, redraw] = useState({});
  useLayoutEffect(() => watched.watch(() => redraw({})), [watched]);
}
