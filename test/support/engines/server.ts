import { chown, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import which from 'which';
import { freePort, launch, run } from '../processes.ts';

// Shorter than the time-out of a hook, after which nobody would stop the server.
const START_LIMIT_MS = 100_000;

/** Looks on PATH, then in `folders`. */
export function findProgram(name, folders, debianPackage) {
  const path = which.sync(name, { path: [process.env.PATH, ...folders].join(delimiter), nothrow: true });
  if (!path) throw new Error(`${name} was not found. Install it, on Debian with: apt-get install ${debianPackage}`);
  return path;
}

async function idsOf(user) {
  const [uid, gid] = await Promise.all(['-u', '-g'].map((flag) => run('id', [flag, user])));
  if (uid.code !== 0) throw new Error(`The server cannot run as root, and there is no system user "${user}".`);
  return { uid: Number(uid.stdout), gid: Number(gid.stdout) };
}

/**
 * Runs a server on a free port, in a temporary folder that `stop` removes. Under root it runs as `user`, if given.
 * `prepare` fills the folder and gives the server's command line, and `signal` shuts the server down.
 */
export async function startServer({ user, prepare, ready, signal }) {
  const ids = user && process.getuid?.() === 0 ? await idsOf(user) : undefined;
  const folder = await mkdtemp(join(tmpdir(), 'vitrine-'));
  // The log is read for `ready`, so it must be in English.
  const options = { ...ids, cwd: folder, env: { ...process.env, LC_ALL: 'C', TMPDIR: folder } };
  let commandLine = [];
  let server = null;

  async function runOnce(command, args) {
    const { code, stdout, stderr } = await run(command, args, options);
    if (code !== 0) throw new Error(`${command} failed (${code}): ${stdout}${stderr}`);
  }

  async function resume() {
    if (server) return;
    server = launch(commandLine[0], commandLine.slice(1), ready, options);
    const limit = setTimeout(server.stop, START_LIMIT_MS);
    await server.started.finally(() => clearTimeout(limit));
  }

  async function halt() {
    await server?.stop(signal);
    server = null;
  }

  async function stop() {
    await halt();
    await rm(folder, { recursive: true, force: true });
  }

  try {
    if (ids) await chown(folder, ids.uid, ids.gid);
    const port = await freePort();
    commandLine = await prepare({ folder, port, runOnce });
    await resume();
    return { port, halt, resume, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
