// Keeps one server at a time behind the preview. It starts, restarts and probes the server, and keeps its status.
import { EventEmitter } from 'node:events';
import { messageOf } from '../base/text.ts';
import { untilAborted } from '../base/time-limit.ts';
import type { Forward, ServerControl, ServerStatus } from '../preview/api.ts';
import type { Target } from '../proxy/message.ts';
import { ServerFailure } from './errors.ts';
import { connectUpstream, type Upstream } from './upstream.ts';
import { isCode } from './watched-files.ts';

/** A request that takes this long is followed by a probe, and a probe that takes this long means a stuck server. */
const PATIENCE_MS = 1_500;
const RECONNECT_MS = 1_000;

/** One run of the server, from its start to its end. */
interface Run {
  upstream: Promise<Upstream>;
  stop: AbortController;
  /** Resolves when its processes have ended, and with them their hold on ports and files. */
  over: Promise<unknown>;
}

export class Supervisor implements ServerControl {
  readonly #target: Target;
  readonly #changes = new EventEmitter().setMaxListeners(0);
  #status: ServerStatus;
  #run: Run | undefined;

  constructor(target: Target, isWatched: boolean) {
    this.#target = target;
    this.#status = {
      name: 'MCP server',
      state: 'starting',
      generation: 0,
      listVersion: 0,
      cause: 'launch',
      startedAt: 0,
      edited: [],
      editedData: [],
      stale: [],
      isRemote: 'url' in target,
      isWatched,
    };
  }

  get status(): ServerStatus {
    return this.#status;
  }

  onStatus(listener: (status: ServerStatus, before: ServerStatus) => void): () => void {
    this.#changes.on('status', listener);
    return () => void this.#changes.off('status', listener);
  }

  async launch(): Promise<void> {
    await this.#start().upstream;
  }

  restart(edited: string[] = []): void {
    if (this.#status.state === 'closed') return;
    const cause = edited.length > 0 ? 'edit' : 'person';
    const editedData = edited.filter((path) => !isCode(path));
    const generation = this.#status.generation + 1;
    this.#update({ state: 'starting', generation, cause, edited, editedData, failure: undefined });
    this.#start();
  }

  markStale(files: string[]): void {
    const stale = [...new Set([...this.#status.stale, ...files])];
    if (stale.length > this.#status.stale.length) this.#update({ stale });
  }

  /** Sends a request to the server, and first starts it again if it has stopped. */
  readonly forward: Forward = async (method, params, signal) => {
    if (this.#status.state === 'stopped') {
      this.#update({ state: 'starting', cause: 'need', edited: [], editedData: [] });
      this.#start();
    }
    const run = this.#run as Run;
    const upstream = await run.upstream.catch((error: unknown) => {
      if (run === this.#run) throw new Error(reportOf(error));
    });
    // Nothing was sent yet, so the server that took its place can have the request.
    if (!upstream || run !== this.#run) return this.forward(method, params, signal);

    const slow = setTimeout(() => this.#checkOn(run, upstream), PATIENCE_MS).unref();
    try {
      return await untilAborted(upstream.forward(method, params, signal), run.stop.signal);
    } catch (error) {
      throw new Error(reportOf(error));
    } finally {
      // Cancelling does not end a busy loop, so that still needs the probe.
      if (!signal?.aborted) clearTimeout(slow);
    }
  };

  async close(): Promise<void> {
    this.#update({ state: 'closed' });
    const run = this.#run;
    // A server that has started gets a moment in which to finish, as it would from a host. The race gives nothing for
    // one that is still starting.
    const started = await Promise.race([run?.upstream, undefined]).catch(() => undefined);
    await started?.close();
    run?.stop.abort(new Error('The preview has stopped.'));
    await run?.over;
  }

  /** Ends the current run, and starts the next once its processes have gone. */
  #start(): Run {
    const before = this.#run;
    const stop = new AbortController();
    before?.stop.abort(new Error('The server was restarted before it answered.'));
    const upstream = Promise.resolve(before?.over).then(() => {
      if (!stop.signal.aborted && this.#status.stale.length > 0) this.#update({ stale: [] });
      const onListChanged = (): void => this.#update({ listVersion: this.#status.listVersion + 1 });
      return connectUpstream(this.#target, { declaresApps: true, onListChanged, signal: stop.signal });
    });
    const over = upstream.then(
      async ({ name, ended }) => {
        if (stop.signal.aborted) return ended;
        const { listVersion, state } = this.#status;
        const hasReturned = state === 'stopped';
        this.#update({
          state: 'running',
          name,
          startedAt: Date.now(),
          listVersion: listVersion + 1,
          ...(hasReturned && { cause: 'need', failure: undefined }),
        });
        const failure = await ended;
        if (!stop.signal.aborted) this.#fail(failure, this.#status.generation + 1);
      },
      (error: unknown) => stop.signal.aborted || this.#fail(error, this.#status.generation),
    );
    this.#run = { upstream, stop, over };
    return this.#run;
  }

  #fail(error: unknown, generation: number): void {
    const run = this.#run;
    if (this.#status.state !== 'stopped') this.#update({ state: 'stopped', generation, failure: reportOf(error) });
    if (!this.#status.isRemote) return;
    // An HTTP server is restarted by others, so its return has to be looked for.
    setTimeout(() => {
      if (run === this.#run && this.#status.state === 'stopped') this.#start();
    }, RECONNECT_MS).unref();
  }

  /** Marks the server as stuck for as long as it does not answer a probe. */
  async #checkOn(run: Run, upstream: Upstream): Promise<void> {
    const move = (from: ServerStatus['state'], state: ServerStatus['state']): void => {
      if (run === this.#run && this.#status.state === from) this.#update({ state });
    };
    const silence = setTimeout(move, PATIENCE_MS, 'running', 'stuck').unref();
    await upstream.probe();
    clearTimeout(silence);
    move('stuck', 'running');
  }

  #update(changes: Partial<ServerStatus>): void {
    const before = this.#status;
    if (before.state === 'closed') return;
    this.#status = { ...before, ...changes };
    this.#changes.emit('status', this.#status, before);
  }
}

function reportOf(error: unknown): string {
  return error instanceof ServerFailure ? error.report : messageOf(error);
}
