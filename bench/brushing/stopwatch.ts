// Runs in the page of either library, and times it from the outside: from the pointer's events to what is drawn.
import type { Selectors } from './side.ts';

/** What the page shows after a move of the brush. */
export interface Reading {
  /** From the move to the end of the first frame in which each of the other charts has changed. */
  ms: number;
  figures: number[];
  /** The heights of each other chart's bars. */
  bars: number[][];
}

export class Stopwatch {
  /** From the pointer's coming to the first chart until that is ready. */
  readonly ready: Promise<number>;
  /** For the first move since `watchMove`. */
  moved: Promise<Reading> | undefined;
  readonly #selectors: Selectors;

  constructor(selectors: Selectors) {
    this.#selectors = selectors;
    const chart = document.querySelector(selectors.charts) as Element;
    const arrived = nextEvent(chart, 'pointerover');
    this.ready = whenChanged(() => chart.hasAttribute('data-ready')).then(
      async () => performance.now() - (await arrived),
    );
  }

  watchMove(): void {
    const [shapes, figures] = [this.#shapes(), this.#figures().join()];
    const moved = nextEvent(window, 'pointermove');
    const painted = whenPainted(() => this.#shapes().every((shape, index) => shape !== '' && shape !== shapes[index]));
    const counted = whenChanged(() => this.#figures().join() !== figures);
    this.moved = Promise.all([moved, painted, counted]).then(([start, end]) => ({
      ms: end - start,
      figures: this.#figures(),
      bars: this.#otherBars().map((bars) => bars.map((bar) => bar.getBBox().height)),
    }));
  }

  #otherBars(): SVGGraphicsElement[][] {
    const [, ...others] = document.querySelectorAll(this.#selectors.charts);
    return others.map((chart) => [...chart.querySelectorAll<SVGGraphicsElement>(this.#selectors.bars)]);
  }

  /** A text for each other chart that changes with its bars. It is read without a layout. */
  #shapes(): string[] {
    return this.#otherBars().map((bars) =>
      bars.map((bar) => bar.getAttribute('d') ?? bar.getAttribute('height')).join(),
    );
  }

  #figures(): number[] {
    const texts = [...document.querySelectorAll(this.#selectors.figures)].map(({ textContent }) => textContent ?? '');
    return texts.map((text) => Number(text.replaceAll(',', '')));
  }
}

/** The time at which the browser got the event, which is before the page does. */
function nextEvent(target: EventTarget, type: string): Promise<number> {
  return new Promise((resolve) =>
    target.addEventListener(type, ({ timeStamp }) => resolve(timeStamp), { capture: true, once: true }),
  );
}

function onChange(changed: () => void): MutationObserver {
  const observer = new MutationObserver(changed);
  observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
  return observer;
}

function whenChanged(isDone: () => boolean): Promise<void> {
  return new Promise((resolve) => {
    const changes = onChange(() => {
      if (!isDone()) return;
      changes.disconnect();
      resolve();
    });
  });
}

/**
 * The time just after the first frame that passes the test. A library may draw in an animation frame's callback or
 * outside one. A new ResizeObserver reports after all of those callbacks and before the paint, so it suits both.
 */
function whenPainted(isDone: () => boolean): Promise<number> {
  return new Promise((resolve) => {
    const beforePaint = new ResizeObserver(() => {
      beforePaint.disconnect();
      if (!isDone()) return;
      changes.disconnect();
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now());
      port2.postMessage(null);
    });
    const changes = onChange(() => beforePaint.observe(document.body));
  });
}

Object.assign(window, { Stopwatch });
