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

/** A change this soon after the server's work may be its echo. */
const ECHO_MS = 2_000;
const START_MS = 30_000;
/** How many echoes in a row are taken for edits. An editor that saves as one types gives many, in sources. */
const MAX_ECHOES = { source: 10, other: 2 };

export class Judge {
  readonly #activity: Activity;
  readonly #echoes = new Map<string, number>();

  constructor(activity: Activity) {
    this.#activity = activity;
  }

  verdictOn({ path, time, isNew, isSource }: Change): Verdict {
    if (!isSource) {
      if (this.#activity.wasDoing('call', time, ECHO_MS)) return isCode(path) && !isNew ? 'doubtful' : 'output';
      if (!isCode(path) && this.#activity.wasDoing('start', time, START_MS)) return 'output';
    }
    // A server may give each file a new name.
    const place = isNew && !isSource ? dirname(path) : path;
    const echoes = this.#activity.wasRecent(time, ECHO_MS) ? (this.#echoes.get(place) ?? 0) + 1 : 0;
    this.#echoes.set(place, echoes);
    return echoes > MAX_ECHOES[isSource ? 'source' : 'other'] ? 'doubtful' : 'edit';
  }
}
