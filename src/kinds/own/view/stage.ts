import type { CallToolResult } from '@modelcontextprotocol/client';
import { clip, heading, messageOf } from '../../../base/text.ts';
import { splitByAudience, textOf, withoutHandle } from '../../../protocol/result-text.ts';
import type { Host } from '../../../ui/host.ts';
import type { PickMap } from '../../../ui/picking.ts';
import { runForPerson } from '../../../ui/run-for-person.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import type { KindApi, KindScript, OwnViewData } from '../types.ts';
import { newLabel, watchErrors } from './late-errors.ts';
import { loadScript } from './load-script.ts';
import { itemsOf, picksOf } from './own-selection.ts';

const NO_PICKS: PickMap = new Map();
const MESSAGE_LENGTH = 1_000;

/** What a run needs from the view. */
export interface Setting extends Pick<Host, 'theme' | 'locale'> {
  view: OwnViewData;
  refresh: PartLink['refresh'];
}

/** Runs an author's script for one part, again and again, and keeps what comes of that. */
export class Stage {
  picks: PickMap = NO_PICKS;
  /** How many new data has taken out of the selection, until the person selects again. */
  lost = 0;
  /** What this run has thrown. */
  error: string | undefined;
  /** Why the last call failed. It outlasts the run, which a refresh may end at once. */
  refusal: string | undefined;
  readonly #label = newLabel();
  readonly #state = {};
  readonly #onChange: () => void;
  #script: KindScript<unknown> | undefined;
  #view: OwnViewData | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Draws into a new element inside `parent`, so that no listener of the last run is left. Gives what ends the run. */
  run(parent: Element, setting: Setting): () => void {
    const element = document.createElement('div');
    const controller = new AbortController();
    const { signal } = controller;
    const blame = (error: unknown): void => {
      if (!signal.aborted) this.#change({ error: this.error ?? explain(error) });
    };
    parent.replaceChildren(element);
    watchErrors(this.#label, element, signal, blame);
    const carried = { picks: this.picks as PickMap | undefined };
    const api = this.#apiFor(setting, signal, carried);
    this.#change({ picks: NO_PICKS, error: undefined });
    const draw = async (): Promise<unknown> => {
      this.#script ??= loadScript(setting.view.own, this.#label);
      return this.#script(element, structuredClone(setting.view.data), api);
    };
    const before = setting.view === this.#view ? 0 : (carried.picks?.size ?? 0);
    this.#view = setting.view;
    void draw()
      .catch(blame)
      .then(() => {
        carried.picks = undefined;
        if (!signal.aborted && before > this.picks.size) this.#change({ lost: before - this.picks.size });
      });
    return () => controller.abort();
  }

  clear(): void {
    this.#change({ picks: NO_PICKS, lost: 0 });
  }

  #apiFor({ view, theme, locale, refresh }: Setting, signal: AbortSignal, carried: { picks?: PickMap }): KindApi {
    const current = (): PickMap => carried.picks ?? this.picks;
    return {
      ...{ theme, locale, refresh, signal, timeZone: view.timeZone, state: this.#state },
      get selection() {
        return itemsOf(current());
      },
      select: (items) => {
        if (signal.aborted) return;
        this.#change({ picks: picksOf(items), ...(!carried.picks && { lost: 0 }) });
        carried.picks = undefined;
      },
      callTool: (tool, args = {}) => this.#call(view, tool, args),
    };
  }

  async #call({ own, title }: OwnViewData, tool: string, args: object): Promise<CallToolResult> {
    const refuse = (refusal: string): void => this.#change({ refusal: clip(refusal, MESSAGE_LENGTH) });
    this.#change({ refusal: undefined });
    // It is not known whether the person asked for the call, or the script made it by itself.
    const did = `is looking at the ${heading(own, title)}`;
    const result = await runForPerson({ did, tool, args: JSON.parse(JSON.stringify(args)) }).catch((error: unknown) => {
      refuse(messageOf(error));
      throw error;
    });
    if (result.isError) refuse(splitByAudience(withoutHandle(textOf(result)))[0] || `The call to ${tool} failed.`);
    return result;
  }

  #change(changes: Partial<Pick<Stage, 'picks' | 'lost' | 'error' | 'refusal'>>): void {
    Object.assign(this, changes);
    this.#onChange();
  }
}

function explain(error: unknown): string {
  const hint =
    error instanceof ReferenceError ? '. A script runs in the page, and has nothing from the file around it.' : '';
  return clip(messageOf(error), MESSAGE_LENGTH) + hint;
}
