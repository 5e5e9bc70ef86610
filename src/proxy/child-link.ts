// The link to a server that the proxy starts as a child process, and speaks to over stdio.
import type { ChildProcess, ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import spawn from 'cross-spawn';
import { readLines, writeLine } from './lines.ts';
import { fromLine, type Link, type Send } from './message.ts';

/** Hosts wait 2 seconds at each step of ending a server, so each of ours is shorter. */
const GRACE_MS = 1_500;
const POLL_MS = 20;
/** Windows has no groups of processes. There, children end with their parent. */
const HAS_GROUPS = process.platform !== 'win32';
/** Its input closes when this process ends, even by SIGKILL. */
const WATCHDOG = 'read _; kill -TERM "-$0"; sleep 1; kill -KILL "-$0"';

export interface ChildOptions {
  /** Paused while the server's input is full. */
  host?: Readable;
  /** Without it, the server's stderr is ours. */
  onStderr?(text: string): void;
  /** Leaves it in our group, and so with our terminal, at which `ssh` or `sudo` may ask for a password. */
  sharesTerminal?: boolean | undefined;
}

/** Starts a stdio server in a group of its own, so that what it starts ends with it. */
export function linkToChild(command: string, args: string[], receive: Send, options: ChildOptions): Link {
  const { host, onStderr, sharesTerminal } = options;
  const detached = HAS_GROUPS && !sharesTerminal;
  const child = spawn(command, args, {
    stdio: ['pipe', 'pipe', onStderr ? 'pipe' : 'inherit'],
    detached,
    windowsHide: true,
  }) as ChildProcessByStdio<Writable, Readable, Readable | null>;
  const group = detached ? child.pid : undefined;
  const watchdog = group ? watch(group) : undefined;
  // A server that has stopped reading is heard of through its exit.
  child.stdin.on('error', () => {});
  readLines(child.stdout, (line) => receive(fromLine(line)));
  if (onStderr) child.stderr?.setEncoding('utf8').on('data', onStderr);

  async function untilEnd(): Promise<number> {
    const output = Promise.all([finished(child.stdout), child.stderr && finished(child.stderr)]);
    const exit = once(child, 'exit') as Promise<[number | null, NodeJS.Signals]>;
    try {
      const [code, signal] = await Promise.race([exit, output.then(() => exit)]);
      await endGroup(child, group, 'SIGTERM');
      // A process that has left the group may hold the pipe open for ever.
      await Promise.race([output, untilIdle(child.stdout)]);
      return code ?? 128 + constants.signals[signal];
    } catch (error) {
      await endGroup(child, group, 'SIGTERM');
      const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
      throw isMissing ? new Error(`The command "${command}" was not found.`) : error;
    } finally {
      watchdog?.kill('SIGKILL');
    }
  }

  return {
    send: ({ line }) => writeLine(child.stdin, line, host),
    source: child.stdout,
    ended: untilEnd(),
    stop(signal) {
      child.stdin.end();
      setTimeout(() => endGroup(child, group, signal ?? 'SIGTERM'), signal ? 0 : GRACE_MS).unref();
    },
  };
}

function watch(group: number): ChildProcess {
  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG, String(group)], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  // Without a shell, the server still sees its input close.
  return watchdog.on('error', () => {});
}

async function endGroup(child: ChildProcess, group: number | undefined, first: NodeJS.Signals): Promise<void> {
  const signal = (name: NodeJS.Signals | 0): boolean => {
    try {
      return group ? process.kill(-group, name) : child.kill(name);
    } catch {
      return false;
    }
  };
  let isAlive = signal(first);
  for (let waited = 0; isAlive && waited < GRACE_MS; waited += POLL_MS)
    isAlive = await sleep(POLL_MS).then(() => signal(0));
  if (isAlive) signal('SIGKILL');
}

async function untilIdle(stream: Readable): Promise<void> {
  do await sleep(GRACE_MS, undefined, { ref: false });
  while (stream.isPaused());
}
