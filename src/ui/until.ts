import { effect } from '@preact/signals';

/** Resolves once `holds` is true. It is asked again whenever a signal that it read changes. */
export function until(holds: () => boolean): Promise<void> {
  return new Promise((resolve) => {
    effect(function () {
      if (!holds()) return;
      this.dispose();
      resolve();
    });
  });
}
