import { signal } from '@preact/signals';

/** Whether anybody can see the page. */
class Presence {
  readonly #hasEnded = signal(false);
  readonly #isInView = signal(true);
  readonly #isTabVisible = signal(document.visibilityState === 'visible');

  get hasEnded(): boolean {
    return this.#hasEnded.value;
  }

  /** False in a tab at the back, and in a frame that is hidden or scrolled out of sight. */
  get isSeen(): boolean {
    return !this.hasEnded && this.#isInView.value && this.#isTabVisible.value;
  }

  start(): void {
    document.addEventListener('visibilitychange', () => {
      this.#isTabVisible.value = document.visibilityState === 'visible';
    });
    new IntersectionObserver((entries) => {
      this.#isInView.value = entries.at(-1)?.isIntersecting === true;
    }).observe(document.body);
  }

  end(): void {
    this.#hasEnded.value = true;
  }
}

export const presence: Presence = new Presence();
