// Runs an author's script in its element, and gives it the API through which it selects and calls tools.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { Intake } from '../../../base/intake.ts';
import { clip, heading, messageOf } from '../../../base/text.ts';
import { splitByAudience, textOf, withoutHandle } from '../../../protocol/result-text.ts';
import { sleep } from '../../../ui/async.ts';
import type { Host } from '../../../ui/host.ts';
import type { PickMap } from '../../../ui/picking.ts';
import { runForPerson } from '../../../ui/run-for-person.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import type { KindApi, KindScript, OwnViewData } from '../types.ts';
import { itemsOf, picksOf } from './own-selection.ts';
import { loadScript, newLabel, watchErrors } from './script.ts';

const NO_PICKS: PickMap = new Map();
const MESSAGE_LENGTH = 1_000;
/** How long an async script has in which to select again. One that animates may never end. */
const RESELECT_MS = 3_000;

/** What a run needs from the view. */
export interface RunOptions extends Pick<Host, 'theme' | 'locale'> {
  view: OwnViewData;
  refresh: PartLink['refresh'];
  /** Has the script run again. */
  rerun(): void;
}

/** Runs an author's script for one part, again and again, and keeps what comes of that. */
export class Stage {
  picks: PickMap = NO_PICKS;
  /** How many new data has taken out of the selection, until the person selects again. */
  lost = 0;
  /** The first that this run has thrown, which may be the cause of the rest, and the latest. */
  errors: string[] = [];
  /** Why the last call failed. It outlasts the run, which a refresh may end at once. */
  refusal: string | undefined;
  readonly #label = newLabel();
  readonly #state = {};
  readonly #onChange: () => void;
  #script: KindScript<unknown> | undefined;
  #view: OwnViewData | undefined;
  /** Set while the selection is an earlier run's, which the script has not yet taken over. */
  #inherited: { isOfOtherData: boolean } | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Draws into a new element inside `parent`, so that no listener of the last run is left. Gives what ends the run. */
  run(parent: Element, options: RunOptions): () => void {
    const { view } = options;
    const element = document.createElement('div');
    const controller = new AbortController();
    const { signal } = controller;
    const blame = (error: unknown): void => {
      const [first = explain(error)] = this.errors;
      if (!signal.aborted) this.#change({ errors: [...new Set([first, explain(error)])] });
    };
    parent.replaceChildren(element);
    watchErrors(this.#label, element, signal, blame);
    this.#inherited = { isOfOtherData: view !== this.#view };
    this.#view = view;
    this.#change({ errors: [] });
    const draw = async (): Promise<unknown> => {
      if (!this.#script) {
        element.ariaBusy = 'true';
        this.#script = await loadScript(view.own, this.#label).finally(() => element.removeAttribute('aria-busy'));
      }
      if (signal.aborted) return;
      return this.#script(element, structuredClone(view.data), this.#apiFor(options, signal));
    };
    void Promise.race([draw().catch(blame), sleep(RESELECT_MS)]).then(() => {
      if (this.#inherited && !signal.aborted) this.select(NO_PICKS);
    });
    return () => controller.abort();
  }

  /** Whether items of other data are selected, which the script has neither selected again nor dropped. */
  isOutdatedFor(view: OwnViewData): boolean {
    return this.picks.size > 0 && (view !== this.#view || this.#inherited?.isOfOtherData === true);
  }

  select(picks: PickMap): void {
    const gone = this.#inherited?.isOfOtherData ? Math.max(0, this.picks.size - picks.size) : 0;
    const lost = this.#inherited ? this.lost + gone : 0;
    this.#inherited = undefined;
    this.#change({ picks, lost });
  }

  #apiFor({ view, theme, locale, refresh, rerun }: RunOptions, signal: AbortSignal): KindApi {
    const current = (): PickMap => this.picks;
    let hasCalled = false;
    return {
      theme,
      locale,
      signal,
      timeZone: view.timeZone,
      state: this.#state,
      get selection() {
        return itemsOf(current());
      },
      select: (items) => {
        if (!signal.aborted) this.select(picksOf(items));
      },
      callTool: (tool, args = {}) => {
        hasCalled = true;
        return this.#call(view, tool, args);
      },
      async refresh() {
        const hasRefreshed = await refresh();
        // A script may draw a change before its call fails, and the same data would then leave that standing.
        if (hasRefreshed && hasCalled && !signal.aborted) rerun();
        return hasRefreshed;
      },
    };
  }

  async #call({ own, title }: OwnViewData, tool: string, given: object): Promise<CallToolResult> {
    const args = new Intake('arguments').jsonObject(given);
    const refuse = (refusal: string): void => this.#change({ refusal: clip(refusal, MESSAGE_LENGTH) });
    this.#change({ refusal: undefined });
    // It is not known whether the person asked for the call, or the script made it by itself.
    const did = `is looking at the ${heading(own, title)}`;
    const result = await runForPerson({ did, tool, args }).catch((error: unknown) => {
      refuse(messageOf(error));
      throw error;
    });
    if (result.isError) refuse(splitByAudience(withoutHandle(textOf(result)))[0] || `The call to ${tool} failed.`);
    return result;
  }

  #change(changes: Partial<Pick<Stage, 'picks' | 'lost' | 'errors' | 'refusal'>>): void {
    Object.assign(this, changes);
    this.#onChange();
  }
}

function explain(error: unknown): string {
  const hint =
    error instanceof ReferenceError ? '. A script runs in the page, and has nothing from the file around it.' : '';
  return clip(messageOf(error), MESSAGE_LENGTH) + hint;
}
