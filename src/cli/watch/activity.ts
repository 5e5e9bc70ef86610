type Work = 'start' | 'call';

interface Span {
  work: Work;
  from: number;
  to: number;
}

const KEPT_SPANS = 100;
/** The clock that stamps files runs a little behind ours. */
const CLOCK_LAG_MS = 20;

/** When the server was at work. The system does not say who wrote a file, so this is the best evidence. */
export class Activity {
  #spans: Span[] = [];
  #startedAt = 0;

  /** Gives the function that ends it. */
  begin(work: Work): () => void {
    const span: Span = { work, from: Date.now() - CLOCK_LAG_MS, to: Infinity };
    this.#spans = [...this.#spans.slice(1 - KEPT_SPANS), span];
    return () => {
      span.to = Date.now() + 1;
      if (work === 'start') this.#startedAt = span.to;
    };
  }

  /** Only the first `withinMs` of the work count, since a person may well edit while a call hangs. */
  wasDoing(work: Work, time: number, withinMs: number): boolean {
    return this.#spans.some(
      (span) => span.work === work && time >= span.from && time <= Math.min(span.to, span.from + withinMs),
    );
  }

  /** How long the server had been up at that time. */
  uptimeAt(time: number): number {
    return time - this.#startedAt;
  }

  /** Whether there was any work at that time, or in the `ms` before it. */
  wasRecent(time: number, ms: number): boolean {
    return this.#spans.some(({ from, to }) => time >= from && time <= to + ms);
  }
}
