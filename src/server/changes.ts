// Announces changes to resources and lists on the bus.
import type { ServerEvent, ServerEventBus } from '@modelcontextprotocol/server';
import { stamper, stamps } from '../delivery/viewing/updates.ts';

/** Changes within this long of each other are announced once. */
const BURST_MS = 20;
/** A runtime may drop a timer along with the request that set it, so one this old is given up for lost. */
const LOST_TIMER_MS = 60_000;

/** Publishes changes on the bus. A bus that fails never fails the author's call. */
export class Changes {
  readonly bus: ServerEventBus;
  /** Until a server is attached nobody has a list to refresh, and some runtimes allow no timer at start-up. */
  serving = false;
  readonly #report: (error: unknown) => void;
  readonly #stamp = stamper();
  #pendingSince: number | undefined;

  constructor(bus: ServerEventBus, report: (error: unknown) => void) {
    this.bus = bus;
    this.#report = report;
  }

  publish(event: ServerEvent): void {
    stamps.set(event, this.#stamp());
    try {
      this.bus.publish(event);
    } catch (error) {
      this.#report(error);
    }
  }

  listChanged(): void {
    if (!this.serving || Date.now() - (this.#pendingSince ?? 0) < LOST_TIMER_MS) return;
    this.#pendingSince = Date.now();
    setTimeout(() => {
      this.#pendingSince = undefined;
      this.publish({ kind: 'resources_list_changed' });
    }, BURST_MS);
  }
}
