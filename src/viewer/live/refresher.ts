import { type Context, createContext } from 'preact';
import { LEAST_REST_MS, type Refresh } from '../../protocol/part.ts';
import { untilIdle } from '../ask.ts';
import type { Origin } from '../shown.ts';
import { Watched } from '../watched.ts';
import { backoff } from './backoff.ts';
import { Following } from './following.ts';
import { presence } from './presence.ts';

/** A part's refresh, and the place in a result where the author gave it. */
export interface Source {
  refresh: Refresh;
  handle: string | undefined;
  path: string;
}

export interface Job {
  source: Source;
  /** The result that is shown now. */
  origin: Origin;
  /** Refreshes once, and says whether that worked. By then the part's view has been given the new data. */
  run(): Promise<boolean>;
}

export function isLive({ everyMs, on }: Refresh): boolean {
  return everyMs !== undefined || on !== undefined;
}

/** Decides when one part refreshes. It runs one refresh at a time, and another after it if anything changed meanwhile. */
export class Refresher extends Watched {
  /** A refresh that the person asked for has not ended yet. */
  isAwaited = false;
  readonly #outer: Refresher | undefined;
  readonly #inner = new Set<Refresher>();
  #job: Job | undefined;
  #following: Following | undefined;
  #isPaused = false;
  #isAsked = false;
  #hasChanged = false;
  #isRunning = false;
  #failures = 0;
  /** How many views, in this part and inside it, still show the data from before a refresh. */
  #outdated = 0;
  /** By `performance.now()`, which no change of the clock moves. */
  #restingSince = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(outer: Refresher | undefined) {
    super();
    this.#outer = outer;
  }

  get isPaused(): boolean {
    return this.#outermostLive().#isPaused;
  }

  get followingError(): string | undefined {
    return this.#following?.error;
  }

  get mayRefresh(): boolean {
    return this.#job !== undefined || this.#outer?.mayRefresh === true;
  }

  /** Counts a view as outdated until the function that it gives is called. */
  markOutdated(): () => void {
    const unmarkOuter = this.#outer?.markOutdated();
    this.#outdated++;
    return () => {
      unmarkOuter?.();
      this.#outdated--;
      this.changed();
    };
  }

  /** Resolves once this part, and all inside it, show the latest data that they were given. */
  async untilDrawn(): Promise<void> {
    // A part that has just been fetched passes its mark on to its view, so the count may touch zero in between.
    while (this.#outdated > 0) await this.until(() => this.#outdated === 0);
  }

  /** Works until the function that it gives is called. */
  start(): () => void {
    const siblings = this.#outer ? this.#outer.#inner : undefined;
    siblings?.add(this);
    const unwatch = presence.watch(() => this.#plan());
    return () => {
      siblings?.delete(this);
      unwatch();
      this.take(undefined);
    };
  }

  /** Called whenever what is shown changes. */
  take(job: Job | undefined): void {
    // A chat that is opened again shows an old result, which is due at once.
    const age = this.#job ? 0 : Math.max(0, Date.now() - (job?.origin.madeAt ?? 0));
    this.#restingSince = performance.now() - age;
    // Data that is older than what it replaces may lack an update that has been acted on.
    this.#hasChanged ||=
      job?.source.refresh.on !== undefined && (job.origin.madeAt ?? 0) < (this.#job?.origin.madeAt ?? 0);
    this.#job = job;
    this.#follow(job?.source);
    this.#plan();
  }

  /** Live parts inside one another pause together, since either would change what the other shows. */
  pause(isPaused: boolean): void {
    const owner = this.#outermostLive();
    owner.#isPaused = isPaused;
    owner.#planAll();
  }

  ask(): void {
    this.#isAsked = true;
    this.isAwaited = true;
    this.#plan();
  }

  /**
   * Refreshes this part, else the nearest around it, else those inside it. It resolves once the new data is
   * drawn, and with false if none of them has a refresh.
   */
  async askNearest(): Promise<boolean> {
    let nearest: Refresher | undefined = this;
    while (nearest && !nearest.#job) nearest = nearest.#outer;
    const all = nearest ? [nearest] : this.#outermostInside();
    for (const each of all) each.ask();
    await Promise.all(all.map((each) => each.until(() => !each.isAwaited || !each.#job)));
    return all.length > 0;
  }

  #outermostLive(): Refresher {
    const outer = this.#outer ? this.#outer.#outermostLive() : this;
    return outer.#job && isLive(outer.#job.source.refresh) ? outer : this;
  }

  #planAll(): void {
    this.#plan();
    for (const each of this.#inner) each.#planAll();
  }

  #outermostInside(): Refresher[] {
    return [...this.#inner].flatMap((each) => (each.#job ? each : each.#outermostInside()));
  }

  #follow(source: Source | undefined): void {
    const uri = source?.refresh.on;
    const place = { handle: source?.handle ?? '', part: source?.path ?? '' };
    if (this.#following && this.#following.uri === uri) {
      this.#following.latest = place;
      return;
    }
    this.#following?.want(false);
    const onNews = (hasChanged: boolean): void => {
      this.#hasChanged ||= hasChanged;
      this.#plan();
    };
    this.#following = uri === undefined ? undefined : new Following(uri, place, onNews);
  }

  #plan(): void {
    clearTimeout(this.#timer);
    const isOn = !this.isPaused && presence.isSeen;
    this.#following?.want(isOn);
    this.changed();
    const job = this.#job;
    if (!job || this.#isRunning || presence.hasEnded) return;
    const { refresh } = job.source;
    const usual = this.#hasChanged ? LEAST_REST_MS : refresh.everyMs;
    if (this.#isAsked) this.#timer = setTimeout(() => this.#run());
    else if (isOn && isLive(refresh) && usual !== undefined) {
      const due = this.#restingSince + Math.max(usual, backoff(this.#failures));
      this.#timer = setTimeout(() => this.#run(), due - performance.now());
    }
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    // The server may drop a result once it is replaced, and an export of it would then fail.
    await untilIdle(this.#job?.origin.handle);
    if (this.#job && (this.#isAsked ? !presence.hasEnded : !this.isPaused && presence.isSeen)) {
      [this.#isAsked, this.#hasChanged] = [false, false];
      const worked = await this.#job.run();
      await this.untilDrawn();
      this.#failures = worked ? 0 : this.#failures + 1;
      this.#hasChanged ||= !worked && this.#following !== undefined;
      this.#restingSince = performance.now();
    }
    this.#isRunning = false;
    this.isAwaited = this.#isAsked;
    this.#plan();
  }
}

export const OuterRefresher: Context<Refresher | undefined> = createContext<Refresher | undefined>(undefined);
