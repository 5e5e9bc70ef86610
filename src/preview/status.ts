// What the page is told about the server behind the preview.

export interface ServerStatus {
  name: string;
  /** A `stuck` server runs but does not answer. `closed` is the end of the preview itself. */
  state: 'starting' | 'running' | 'stuck' | 'stopped' | 'closed';
  /** Rises when a server stops or is told to, so a call belongs to the generation in which it was made. */
  generation: number;
  /** Rises when the lists may have changed. */
  listVersion: number;
  /** What led to the latest start. `need` is a request to a stopped server, or an HTTP server's return. */
  cause: 'launch' | 'person' | 'edit' | 'need';
  /** When that start ended, in milliseconds since the epoch. */
  startedAt: number;
  /** The files whose edit led to that start. */
  edited: string[];
  /** The files that have changed since. With --watch, they are those that keep changing. */
  stale: string[];
  /** How the server last failed, with its stderr. A start out of `need` keeps it, since nobody may have seen it yet. */
  failure?: string | undefined;
  isRemote: boolean;
  isWatched: boolean;
}

/** A server that the preview can follow and restart. */
export interface ServerControl {
  readonly status: ServerStatus;
  /** Calls the listener at each change, until the function that it gives is called. */
  onStatus(listener: (status: ServerStatus, before: ServerStatus) => void): () => void;
  restart(): void;
}

/** Such as `a.ts, b.ts and 3 more`. */
export function fileNames(paths: string[]): string {
  return paths.length > 3 ? `${paths.slice(0, 2).join(', ')} and ${paths.length - 2} more` : paths.join(', ');
}

/** What the terminal and the page say of files that would restart the server again and again. */
export function loopNotice(paths: string[]): string {
  const changing = `${fileNames(paths)} ${paths.length > 1 ? 'keep' : 'keeps'} changing`;
  return `${changing}, so the server was not restarted again. Use --ignore for what the server writes itself.`;
}
