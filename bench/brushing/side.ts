// What the benchmark of brushing needs from each library.
import type { FrameLocator, Page } from 'playwright-core';

/** Where a page has the things that are watched. */
export interface Selectors {
  /** The four charts, with the brushed one first. That one gets `data-ready` when it can be brushed with no more set-up. */
  charts: string;
  /** The bars within a chart. */
  bars: string;
  /** The metrics' values: the number of flights, their mean delay and their miles. */
  figures: string;
}

export interface Side {
  selectors: Selectors;
  /** Shows the dashboard with nothing kept from an earlier one, and waits until all of it is drawn. */
  open(page: Page): Promise<FrameLocator | Page>;
  close(): void;
}

/** The time that is added to each round trip between the page and its server. It may change at any time. */
export interface Network {
  delayMs: number;
}

/** The width of a bar in the histograms of distance, which is brushed, and of delay. */
export const STEPS: { distance: number; delay: number } = { distance: 100, delay: 50 };
