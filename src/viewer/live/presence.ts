import { Watched } from '../watched.ts';

/** Whether anybody can see the page. */
class Presence extends Watched {
  hasEnded = false;
  #isInView = true;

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
  }

  end(): void {
    this.hasEnded = true;
    this.changed();
  }
}

export const presence: Presence = new Presence();
