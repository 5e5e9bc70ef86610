// Tells a person's edits from what the server writes, which would otherwise restart it for ever.
import { dirname } from 'node:path';
import type { Activity } from './activity.ts';
import { isCode } from './file-kinds.ts';

export interface Change {
  path: string;
  time: number;
  isNew: boolean;
  /** The command names it, it is imported, or the person named it. */
  isSource: boolean;
}

/** A `doubtful` change restarts nothing, but the page tells of it. */
export type Verdict = 'edit' | 'doubtful' | 'output';

/** A change this soon after the server's work, or after the last of its kind, may be an echo. */
const ECHO_MS = 2_000;
const SAME_SAVE_MS = 90;
const START_MS = 30_000;
/** How many echoes in a row are taken for edits. An editor that saves as one types gives many, in sources. */
const MAX_ECHOES = { source: 10, other: 2 };
/** No person saves at the same moment after each start, again and again. */
const TIMER = { jitterMs: 250, repeats: 2 };

/** What is remembered of the changes to one file, or of the new files in one folder. */
interface History {
  time: number;
  uptime: number;
  echoes: number;
  repeats: number;
}

export class Judge {
  readonly #activity: Activity;
  readonly #histories = new Map<string, History>();

  constructor(activity: Activity) {
    this.#activity = activity;
  }

  verdictOn({ path, time, isNew, isSource }: Change): Verdict {
    if (!isSource) {
      // A person may edit while a call hangs, but seldom adds data then.
      if (isNew && !isCode(path) && this.#activity.wasDoing('call', time, Infinity)) return 'output';
      if (this.#activity.wasDoing('call', time, ECHO_MS)) return isCode(path) && !isNew ? 'doubtful' : 'output';
      if (!isCode(path) && this.#activity.wasDoing('start', time, START_MS)) return 'output';
    }
    // A server may give each file a new name.
    const { echoes, repeats } = this.#record(isNew && !isSource ? dirname(path) : path, time);
    if (isSource) return echoes > MAX_ECHOES.source ? 'doubtful' : 'edit';
    return echoes > MAX_ECHOES.other || repeats >= TIMER.repeats ? 'doubtful' : 'edit';
  }

  /** Takes back every guess that a file is the server's own. */
  forget(): void {
    this.#histories.clear();
  }

  #record(place: string, time: number): History {
    const last = this.#histories.get(place) ?? { time: 0, uptime: 0, echoes: 0, repeats: 0 };
    // The files of one save, or of one checkout, are one change.
    if (Math.abs(time - last.time) < SAME_SAVE_MS) return last;
    const uptime = this.#activity.uptimeAt(time);
    const isEcho = this.#activity.wasRecent(time, ECHO_MS) || time - last.time < ECHO_MS;
    const isOnTimer = last.repeats >= TIMER.repeats || (!isEcho && Math.abs(uptime - last.uptime) < TIMER.jitterMs);
    const history = { time, uptime, echoes: isEcho ? last.echoes + 1 : 0, repeats: isOnTimer ? last.repeats + 1 : 0 };
    // After a person's edit, a build has reason to write its code anew.
    if (!isEcho) for (const [other, each] of this.#histories) if (isCode(other)) each.echoes = 0;
    this.#histories.set(place, history);
    return history;
  }
}
