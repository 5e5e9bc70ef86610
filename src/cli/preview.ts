// The `preview` command: starts the server and the local host, and prints what happens to the server.
import { messageOf } from '../base/text.ts';
import { fileNames, ignoreHint, loopNotice, type ServerStatus } from '../preview/api.ts';
import { startPreview } from '../preview/server.ts';
import type { Target } from '../proxy/message.ts';
import { ServerFailure, UsageError } from './errors.ts';
import { Supervisor } from './supervisor.ts';
import { watchServerFiles } from './watch.ts';
import type { WatchOptions } from './watched-files.ts';

export interface PreviewOptions extends WatchOptions {
  port?: number;
}

/** Resolves once the address is printed. The preview then runs until a signal ends it. */
export async function runPreview(target: Target, options: PreviewOptions): Promise<void> {
  const { port, watch } = options;
  if (watch && 'url' in target) {
    throw new UsageError(
      '--watch needs a command after --, since the preview cannot restart a server at --url. ' +
        'Run that under a watcher of its own, such as node --watch: the preview reconnects when it is back.',
    );
  }
  const supervisor = new Supervisor(target, Boolean(watch));
  const unwatch =
    'url' in target ? undefined : await watchServerFiles(supervisor, [target.command, ...target.args], options);
  const stop = (): Promise<unknown> => Promise.all([supervisor.close(), unwatch?.()]);

  try {
    await supervisor.launch().catch((error: unknown) => {
      // The next save may mend it.
      if (!watch || !(error instanceof ServerFailure)) throw error;
      console.error(`mcp-vitrine: ${error.message}`);
    });
    const { forward, status } = supervisor;
    const preview = await startPreview(forward, status.name, port, supervisor).catch((error: unknown) => {
      throw new UsageError(`The preview cannot listen: ${messageOf(error)}`);
    });
    supervisor.onStatus(printNews);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
      // A process that has left the server's group may hold its pipes, and so keep this one alive.
      process.once(signal, () =>
        stop()
          .finally(preview.close)
          .finally(() => process.exit()),
      );
    }
    console.log(`Preview of ${status.name}: ${preview.url}`);
  } catch (error) {
    await stop();
    throw error;
  }
}

function printNews(status: ServerStatus, before: ServerStatus): void {
  const { state, generation, cause, edited, stale, failure, isWatched } = status;
  const print = (news: string): void => console.error(`mcp-vitrine: ${news}`);
  if (state === 'starting' && generation !== before.generation) {
    const news = cause === 'edit' ? `Restarting, since ${fileNames(edited)} changed.` : 'Restarting.';
    print([news, ignoreHint(status)].filter(Boolean).join(' '));
  }
  if (isWatched && stale.length > before.stale.length) print(loopNotice(stale));
  // The server's stderr has been passed through already.
  if (state === 'stopped' && before.state !== state) print(failure?.split(' Its stderr ends:')[0] ?? '');
}
