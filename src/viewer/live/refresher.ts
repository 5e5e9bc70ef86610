// Decides when a part calls its refresh tool, and holds what that gave. One refresh runs at a time, and another after
// it if anything changed meanwhile.
import { batch, effect, type Signal, signal, untracked } from '@preact/signals';
import { useLayoutEffect, useState } from 'preact/hooks';
import { memo } from '../../base/kept.ts';
import { messageOf } from '../../base/text.ts';
import { LEAST_REST_MS, type Refresh } from '../../protocol/part.ts';
import { untilReleased } from '../../ui/gestures.ts';
import { tellModel } from '../../ui/model-context.ts';
import { useOutdated } from '../../ui/use-handover.ts';
import { hasLostResult, untilIdle } from '../ask.ts';
import { presence } from '../frame.ts';
import { type Origin, type PartNode, type Shown, until } from '../part-tree.ts';
import { describeRefresh, type Fresh, fetchFresh, fetchKept, type Refreshed } from './fetch-fresh.ts';
import { backoff, Following } from './following.ts';

/** A part's refresh, and the place in a result where the author gave it. */
interface DeclaredRefresh {
  refresh: Refresh;
  handle: string | undefined;
  path: string;
}

/** What a refresh gave in place of the part as it was `given`. */
type Replacement = Fresh & { given: Shown; declared: DeclaredRefresh };

/** A part that has a refresh, as it is drawn now. */
type Job = DeclaredRefresh & { given: Shown; origin: Origin };

export interface Refreshing extends Refreshed {
  refresher: Refresher;
  /** The part's own, or the last that it had. */
  refresh: Refresh | undefined;
  /** Its last refresh from before a reload is being fetched, and until then it has nothing to draw. */
  isRestoring: boolean;
}

export function isLive({ everyMs, on }: Refresh): boolean {
  return everyMs !== undefined || on !== undefined;
}

export const refresherOf: (node: PartNode) => Refresher = memo((node: PartNode) => new Refresher(node));

/** Keeps a part refreshed for as long as it is drawn. `given` is its data from the result or the part around it. */
export function useRefresh(node: PartNode, given: Shown): Refreshing {
  const refresher = refresherOf(node);
  const latest = refresher.latest.value;
  const failed = refresher.failed.value;
  const fresh = latest && outlasts(latest, given) ? latest : undefined;
  const failure = failed?.given === given ? failed.message : undefined;
  const { isRestoring, isBehind } = useKeptRefresh(node, given, fresh);
  const declared = isRestoring ? undefined : (fresh?.declared ?? refreshIn(given));
  const { origin } = fresh ?? given;

  useLayoutEffect(() => refresher.start(), [refresher]);
  useLayoutEffect(() => refresher.take(declared && { ...declared, given, origin }), [fresh, given, isRestoring]);
  useLayoutEffect(() => {
    refresher.rendered.value = latest;
  }, [latest]);
  useLayoutEffect(() => {
    if (fresh || failure !== undefined || isBehind) {
      const description = describeRefresh(given, { fresh, failure, isBehind });
      tellModel('refreshes', node, node.whileInSight(description), origin.madeAt);
    }
    return () => tellModel('refreshes', node, undefined);
  }, [given, fresh, failure, isBehind]);
  return { refresher, refresh: declared?.refresh, fresh, failure, isBehind, isRestoring };
}

/** Keeps note of the refresh that a part shows, and brings that back after a reload. */
function useKeptRefresh(
  node: PartNode,
  given: Shown,
  fresh: Fresh | undefined,
): Pick<Refreshing, 'isRestoring' | 'isBehind'> {
  const [kept] = useState(() => node.kept?.refreshOf(node.fullName));
  const declared = refreshIn(given);
  // The part around this one may have brought later data.
  const isMissing = declared && kept && !fresh ? kept.madeAt >= (given.origin.madeAt ?? 0) : false;
  const [isFetching, setFetching] = useState(isMissing && kept?.handle !== undefined);
  useLayoutEffect(() => {
    if (!isFetching || !kept || !declared) return;
    fetchKept(kept).then(
      (restored) => {
        refresherOf(node).latest.value ??= { ...restored, given, declared: refreshIn(restored) ?? declared };
        setFetching(false);
      },
      () => setFetching(false),
    );
  }, []);
  useLayoutEffect(() => {
    if (fresh) node.kept?.keepRefresh(node.fullName, { handle: fresh.origin.handle, madeAt: fresh.origin.madeAt ?? 0 });
  }, [fresh, node.fullName]);
  const isRestoring = isMissing && isFetching;
  useOutdated(node, isRestoring);
  return { isRestoring, isBehind: isMissing && !isFetching };
}

function refreshIn({ part, origin }: Pick<Fresh, 'part' | 'origin'>): DeclaredRefresh | undefined {
  return part?.refresh && { refresh: part.refresh, handle: origin.handle, path: part.path };
}

/** When the part around this one refreshes too, the later data is shown. */
function outlasts(replacement: Replacement, given: Shown): boolean {
  if (replacement.given === given) return true;
  const isSameTool = replacement.given.part.refresh?.tool === given.part.refresh?.tool;
  return isSameTool && (replacement.origin.madeAt ?? 0) > (given.origin.madeAt ?? 0);
}

class Refresher {
  /** A refresh that the person asked for has not ended yet. */
  readonly isAwaited: Signal<boolean> = signal(false);
  /** Why updates are not heard. */
  readonly followingError: Signal<string | undefined> = signal();
  readonly latest: Signal<Replacement | undefined> = signal();
  /** The latest, once the part's view has been given it. */
  readonly rendered: Signal<Replacement | undefined> = signal();
  readonly failed: Signal<{ given: Shown; message: string } | undefined> = signal();
  readonly #node: PartNode;
  /** Tells the server which of the results that it holds a refresh replaces. */
  readonly #viewId = crypto.getRandomValues(new Uint32Array(4)).join('-');
  readonly #job = signal<Job>();
  readonly #isPaused = signal(false);
  #following: Following | undefined;
  #isAsked = false;
  #hasChanged = false;
  #isRunning = false;
  #failures = 0;
  /** By `performance.now()`, which no change of the clock moves. */
  #restingSince = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(node: PartNode) {
    this.#node = node;
  }

  /** Live parts inside one another pause together, since either would change what the other shows. */
  get isPaused(): boolean {
    return this.#outermostLive().#isPaused.value;
  }

  set isPaused(isPaused: boolean) {
    this.#outermostLive().#isPaused.value = isPaused;
  }

  get mayRefresh(): boolean {
    return this.#nearestWithJob() !== undefined;
  }

  /** Works until the function that it gives is called. */
  start(): () => void {
    const stop = effect(() => {
      const isOn = this.#isOn();
      untracked(() => this.#plan(isOn));
    });
    return () => {
      stop();
      this.take(undefined);
    };
  }

  /** Called whenever what is shown changes. */
  take(job: Job | undefined): void {
    const before = this.#job.value;
    const madeAt = job?.origin.madeAt ?? 0;
    // A chat that is opened again shows an old result, which is due at once.
    const age = before ? 0 : Math.max(0, Date.now() - madeAt);
    this.#restingSince = performance.now() - age;
    // Data that is older than what it replaces may lack an update that has been acted on.
    if (job?.refresh.on !== undefined && madeAt < (before?.origin.madeAt ?? 0)) this.#hasChanged = true;
    this.#follow(job);
    this.#job.value = job;
    this.#plan();
  }

  ask(): void {
    this.#isAsked = true;
    this.isAwaited.value = true;
    this.#plan();
  }

  /**
   * Refreshes this part, else the nearest around it, else those inside it. It resolves once the new data is
   * drawn, and with false if none of them has a refresh. Earlier views on the trail follow when they are next seen.
   */
  async askNearest(): Promise<boolean> {
    this.#node.step.outdateEarlier();
    const nearest = this.#nearestWithJob();
    const all = nearest ? [nearest] : this.#outermostInside();
    for (const each of all) each.ask();
    await Promise.all(all.map((each) => until(() => !each.isAwaited.value || !each.#job.value)));
    return all.length > 0;
  }

  #outer(): Refresher | undefined {
    return this.#node.outer && refresherOf(this.#node.outer);
  }

  #nearestWithJob(): Refresher | undefined {
    if (this.#job.peek()) return this;
    const outer = this.#outer();
    return outer ? outer.#nearestWithJob() : undefined;
  }

  #outermostLive(): Refresher {
    const outer = this.#outer();
    const candidate = outer ? outer.#outermostLive() : this;
    const job = candidate.#job.value;
    return job && isLive(job.refresh) ? candidate : this;
  }

  #outermostInside(): Refresher[] {
    return this.#node.inner.map(refresherOf).flatMap((each) => (each.#job.value ? each : each.#outermostInside()));
  }

  /** Whether it may refresh unasked. */
  #isOn(): boolean {
    return presence.isSeen && this.#node.step.isInSight && !this.isPaused;
  }

  #follow(job: Job | undefined): void {
    const uri = job?.refresh.on;
    const place = { handle: job?.handle ?? '', part: job?.path ?? '' };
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

  #plan(isOn = this.#isOn()): void {
    clearTimeout(this.#timer);
    this.#following?.want(isOn);
    this.followingError.value = this.#following?.error;
    const refresh = this.#job.value?.refresh;
    if (!refresh || this.#isRunning || presence.hasEnded) return;
    const rest = this.#hasChanged ? LEAST_REST_MS : refresh.everyMs;
    if (this.#isAsked) this.#timer = setTimeout(() => this.#run());
    else if (isOn && isLive(refresh) && rest !== undefined) {
      const due = this.#restingSince + Math.max(rest, backoff(this.#failures));
      this.#timer = setTimeout(() => this.#run(), due - performance.now());
    }
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    // The server may drop a result once it is replaced, and an export of it would then fail.
    await untilIdle(this.#job.value?.origin.handle);
    const job = this.#job.value;
    if (job && (this.#isAsked ? !presence.hasEnded : this.#isOn())) {
      this.#isAsked = false;
      this.#hasChanged = false;
      const hasWorked = await this.#replace(job);
      await this.#node.untilDrawn();
      this.#failures = hasWorked ? 0 : this.#failures + 1;
      if (!hasWorked && this.#following) this.#hasChanged = true;
      this.#restingSince = performance.now();
    }
    this.#isRunning = false;
    this.isAwaited.value = this.#isAsked;
    this.#plan();
  }

  /** Refreshes once, and says whether that worked. By then the part's view has been given the new data. */
  async #replace({ given, refresh, handle, path }: Job): Promise<boolean> {
    let fresh: Fresh;
    try {
      // A result that stays in one process is of no use once requests have been seen to reach another.
      fresh = await fetchFresh(refresh, { view: this.#viewId, mayStayLocal: isLive(refresh) && !hasLostResult() });
    } catch (error) {
      this.failed.value = { given, message: messageOf(error) };
      return false;
    }
    // The pointer that holds the new data back may be pressing an action's button.
    const unmark = this.#node.markOutdated();
    await untilReleased();
    const replacement = { ...fresh, given, declared: refreshIn(fresh) ?? { refresh, handle, path } };
    batch(() => {
      this.failed.value = undefined;
      this.latest.value = replacement;
    });
    await until(() => this.rendered.value === replacement || !this.#job.value);
    unmark();
    return true;
  }
}
