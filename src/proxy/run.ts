// Starts the proxy: it opens the link to the server, and joins that to the host on stdio.
import { finished } from 'node:stream/promises';
import { messageOf } from '../base/text.ts';
import { linkToChild } from './child-link.ts';
import type { HolderOptions } from './holder.ts';
import { readLines, writeLine } from './lines.ts';
import { fromLine, type Link, type Send, type Target } from './message.ts';
import { Relay } from './relay.ts';
import type { ToolChoice } from './tools.ts';

export type ProxyOptions = ToolChoice & HolderOptions;

/** Serves a host on this process's stdio until either end stops, and gives the server's exit code. */
export async function runProxy(target: Target, options: ProxyOptions): Promise<number> {
  const { stdin, stdout } = process;
  const report = (error: unknown): void => console.error(`mcp-vitrine: ${messageOf(error)}`);
  const receive: Send = (packet) => relay.fromServer(packet);
  const link: Link =
    'url' in target
      ? (await import('./http-link.ts')).linkToUrl({
          ...target,
          receive,
          report,
          inputSchemaFor: async (call, isOutdated) => {
            if (isOutdated) relay.tools.forget();
            return (await relay.tools.find(call.params?.name, call))?.inputSchema;
          },
        })
      : linkToChild(target.command, target.args, receive, { host: stdin });
  const relay: Relay = new Relay({
    ...options,
    toHost: ({ line }) => writeLine(stdout, line, link.source),
    toServer: link.send,
    // It loads while the server starts.
    holder: import('./holder.ts').then(({ Holder }) => new Holder(options, report)),
    report,
  });

  readLines(stdin, (line) => relay.fromHost(fromLine(line)));
  void finished(stdin)
    .catch(report)
    .then(() => link.stop());
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => link.stop(signal));
  return link.ended.finally(() => relay.settled());
}
