import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** Starts a process that the caller must stop. `started` gives the first match of `ready` in its output. */
export function launch(command, args, ready, options = {}) {
  const child = spawn(command, args, {
    ...options,
    env: { ...process.env, ...options.env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
  const stop = (signal = 'SIGKILL') => {
    if (child.exitCode === null && child.signalCode === null && child.pid)
      process.kill(options.detached ? -child.pid : child.pid, signal);
    return exited;
  };
  let output = '';
  const started = new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output = (output + chunk).slice(-100_000);
        if (ready.test(output)) resolve(ready.exec(output)[0]);
      });
    }
    exited.then((cause) => reject(new Error(`${command} ended (${cause}): ${output}`)));
  });
  return { child, started, stop };
}

/** Starts a process that ends with the test, and waits until its output matches `ready`. */
export async function start(command, args, ready, options = {}) {
  const { child, started, stop } = launch(command, args, ready, options);
  onTestFinished(() => stop(options.detached ? 'SIGKILL' : 'SIGTERM'));
  return { child, match: await started, stop };
}

/** Runs a process to its end, whatever its exit code. */
export function run(command, args, options) {
  return new Promise((resolve) => {
    execFile(command, args, { maxBuffer: 1e8, timeout: 500_000, ...options }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
