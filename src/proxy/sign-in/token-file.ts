// The file that keeps one server's sign-in. All of the user's proxies and commands share it.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { chmod, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { StoredOAuthClientInformation, StoredOAuthTokens } from '@modelcontextprotocol/client';
import envPaths from 'env-paths';
import { fieldsOf } from '../message.ts';

export interface Saved {
  /** The client and the tokens each name their issuer, and the SDK sends them to no other. */
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  /** The scopes that were asked for. */
  scope?: string;
  /** The callback's port in the client's registration. It is kept only if the last sign-in succeeded. */
  port?: number;
  /** A sign-in that is open in the browser, and the process that waits for it. */
  open?: { link: string; pid: number; until: number };
}

/** What a header can carry. The error for any other token would quote it. */
const TOKEN = /^[!-~]+$/;
/** Three minutes, which is longer than another process can take to ask the authorization server. */
const LOCK_RETRIES = { retries: 1_800, factor: 1, minTimeout: 100 };
const POLL_MS = 500;

export class TokenFile {
  readonly path: string;

  constructor(server: URL, folder: string = join(envPaths('mcp-vitrine', { suffix: '' }).data, 'sign-ins')) {
    // The rest of the address may hold a secret.
    const hash = createHash('sha256').update(server.href).digest('hex').slice(0, 32);
    this.path = join(folder, `${server.hostname.replace(/[^\w.-]/g, '').slice(0, 100)}-${hash}.json`);
  }

  /** A missing or damaged file means that nobody has signed in. This does not wait, so requests keep their order. */
  read(): Saved {
    try {
      const saved: Saved = fieldsOf(JSON.parse(readFileSync(this.path, 'utf8')));
      const { tokens, client, scope = '' } = saved;
      const texts = tokens ? [tokens.access_token, tokens.issuer, client?.client_id, client?.issuer] : [];
      const isWhole = [scope, tokens?.scope ?? '', ...texts].every((text) => typeof text === 'string');
      return isWhole && (!tokens || TOKEN.test(tokens.access_token)) ? saved : {};
    } catch {
      return {};
    }
  }

  get token(): string | undefined {
    return this.read().tokens?.access_token;
  }

  /** Resolves once any process has saved another token. It does not keep this one alive. */
  async untilOtherThan(refused: string | undefined): Promise<void> {
    while (!this.hasOtherThan(refused)) await sleep(POLL_MS, undefined, { ref: false });
  }

  hasOtherThan(refused: string | undefined): boolean {
    return (this.token ?? refused) !== refused;
  }

  /**
   * Runs `work` while no other process changes the file. A refresh token may be good for one use only, and a second use
   * may end the whole sign-in. Each `save` replaces the file in one step, since readers take no lock.
   */
  async change<Value>(work: (saved: Saved, save: (changes: Saved) => Promise<void>) => Promise<Value>): Promise<Value> {
    const { lock } = await import('proper-lockfile');
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    await chmod(dirname(this.path), 0o700);
    // A machine that sleeps loses the lock, which must not end the process.
    const release = await lock(this.path, { realpath: false, retries: LOCK_RETRIES, onCompromised: () => {} });
    try {
      return await work(this.read(), async (changes) => {
        const draft = `${this.path}.${process.pid}`;
        await writeFile(draft, JSON.stringify({ ...this.read(), ...changes }), { mode: 0o600, flush: true });
        await rename(draft, this.path);
      });
    } finally {
      await release().catch(() => {});
    }
  }

  /** Says whether it had tokens. */
  remove(): Promise<boolean> {
    return this.change(async ({ tokens }) => {
      await rm(this.path, { force: true });
      return Boolean(tokens);
    });
  }
}
