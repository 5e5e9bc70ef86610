import { Watched } from '../watched.ts';

/** The end of a drag may never be heard of. */
const LONGEST_DRAG_MS = 5_000;

/** Whether anybody can see the page, and whether they are in the middle of a gesture. */
class Presence extends Watched {
  hasEnded = false;
  #isInView = true;
  #release: Promise<unknown> | undefined;

  /** False in a tab at the back, and in a frame that is hidden or scrolled out of sight. */
  get isSeen(): boolean {
    return !this.hasEnded && this.#isInView && document.visibilityState === 'visible';
  }

  start(): void {
    document.addEventListener('visibilitychange', () => this.changed());
    new IntersectionObserver((entries) => {
      this.#isInView = entries.at(-1)?.isIntersecting === true;
      this.changed();
    }).observe(document.body);
    let release = (): void => {};
    addEventListener(
      'pointerdown',
      () => {
        release();
        this.#release = new Promise<void>((resolve) => {
          // The click comes after the pointer is lifted.
          release = () => setTimeout(resolve);
          setTimeout(resolve, LONGEST_DRAG_MS);
        });
      },
      true,
    );
    for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => release(), true);
  }

  end(): void {
    this.hasEnded = true;
    this.changed();
  }

  /** What is under a pressed pointer must not change, or the gesture would land on something else. */
  async untilReleased(): Promise<void> {
    await this.#release;
  }
}

export const presence: Presence = new Presence();
