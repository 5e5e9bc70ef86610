// Keeps the user signed in to one server: one refresh and one tab at a time, among all requests and all processes.
import { setTimeout as sleep } from 'node:timers/promises';
import { computeScopeUnion, isStrictScopeSuperset } from '@modelcontextprotocol/client';
import { messageOf } from '../../base/text.ts';
import { type Callback, listenForCallback, openBrowser } from './browser.ts';
import { type Challenge, Grant, type Remote } from './grants.ts';
import { type Saved, TokenFile } from './token-file.ts';

type Open = NonNullable<Saved['open']>;

const OPEN_MS = 5 * 60_000;
const POLL_MS = 200;
const [FIRST_REST_MS, LONGEST_REST_MS] = [15_000, 60 * 60_000];

/** In its methods, `refused` is the token that the server would not take. Once the file has another, the job is done. */
export class SignIn {
  readonly server: Remote;
  readonly file: TokenFile;
  /** The sign-in that waits for the person, if there is one. */
  inBrowser: Promise<void> | undefined;
  #refreshing: Promise<boolean> | undefined;
  /** The scopes that the person has answered for since we started. To ask for those again would gain nothing. */
  #answered: string | undefined;
  #rest: { error: Error; ms: number; until: number } | undefined;

  constructor(server: Remote, file: TokenFile = new TokenFile(server.url)) {
    this.server = server;
    this.file = file;
  }

  /** Says whether there is a new token. */
  async refresh(challenge: Challenge, refused: string): Promise<boolean> {
    this.#refreshing ??= this.file
      .change(async ({ client, tokens }, save) => {
        if (tokens?.access_token !== refused) return Boolean(tokens);
        if (!tokens.refresh_token) return false;
        const changes = await new Grant(this.server, challenge, client).refresh(tokens);
        await save(changes);
        return Boolean(changes.tokens);
      })
      .finally(() => {
        this.#refreshing = undefined;
      });
    return this.#refreshing;
  }

  /** Whether a new sign-in could gain any of these scopes. */
  mayGain(scope: string | undefined): boolean {
    return isStrictScopeSuperset(scope, computeScopeUnion(this.#answered, this.file.read().tokens?.scope));
  }

  /** Resolves when the person has signed in. */
  async askPerson(challenge: Challenge, refused: string | undefined): Promise<void> {
    if (this.#rest && Date.now() < this.#rest.until) {
      const seconds = Math.ceil((this.#rest.until - Date.now()) / 1000);
      throw new Error(`${this.#rest.error.message} A request after ${seconds} s will ask again.`);
    }
    this.inBrowser ??= this.#openOrJoin(challenge, refused).finally(() => {
      this.inBrowser = undefined;
    });
    return this.inBrowser;
  }

  /** Opens no tab for a while, and for longer each time, so that a view that refreshes cannot fill the browser. */
  restAfter(cause: string): Error {
    if (this.#rest && Date.now() < this.#rest.until) return this.#rest.error;
    const isRepeated = this.#rest && Date.now() < this.#rest.until + LONGEST_REST_MS;
    const ms = this.#rest && isRepeated ? Math.min(2 * this.#rest.ms, LONGEST_REST_MS) : FIRST_REST_MS;
    this.#rest = { error: new Error(cause), ms, until: Date.now() + ms };
    return this.#rest.error;
  }

  async #openOrJoin(challenge: Challenge, refused: string | undefined): Promise<void> {
    // The lock is held to start a sign-in, but not while the person is waited for.
    const wait = await this.file.change(async (saved, save) => {
      const { open } = saved;
      if (this.file.hasOtherThan(refused)) return undefined;
      if (open && isWaitedFor(open)) return () => this.#join(open, challenge, refused);
      return this.#open(challenge, saved, save);
    });
    await wait?.();
  }

  /** Gives the wait for the person. */
  async #open(asked: Challenge, saved: Saved, save: (changes: Saved) => Promise<void>): Promise<() => Promise<void>> {
    const { clientId, callbackPort } = this.server;
    const scope = computeScopeUnion(saved.scope, saved.tokens?.scope, asked.scope);
    const callback = await listenForCallback(callbackPort ?? saved.port ?? 0).catch((error: unknown) => {
      if (callbackPort) throw new Error(`--callback-port cannot be used (${messageOf(error)}).`);
      return listenForCallback(0);
    });
    try {
      // A registration is good for one port, and may be for its first scopes only.
      const fits = callback.port === saved.port && !isStrictScopeSuperset(asked.scope, saved.scope);
      const grant = new Grant(this.server, { ...asked, scope }, fits || clientId ? saved.client : undefined);
      const link = await grant.start(callback);
      const open = { link: link.href, pid: process.pid, until: Date.now() + OPEN_MS };
      await save({ open, port: undefined });
      this.#announce(open);
      openBrowser(link);
      return () => this.#complete(grant, callback, open, link.searchParams.get('scope') ?? undefined);
    } catch (error) {
      callback.close('Not signed in', messageOf(error));
      throw error;
    }
  }

  async #complete(grant: Grant, callback: Callback, open: Open, scope: string | undefined): Promise<void> {
    const end = (changes: Saved): Promise<void> =>
      this.file.change((saved, save) =>
        save({ ...changes, ...(saved.open?.link === open.link && { open: undefined }) }),
      );
    try {
      let answer: URLSearchParams | undefined;
      // The clock is read, since a timer stands still while the machine sleeps.
      while (!answer && Date.now() < open.until)
        answer = await Promise.race([callback.answer, sleep(POLL_MS, undefined)]);
      if (!answer) throw new Error(`Nobody finished the sign-in within ${OPEN_MS / 60_000} minutes.`);
      await grant.finish(callback, answer);
      await end({ client: grant.client, tokens: grant.tokens, scope, port: callback.port });
      this.#answered = computeScopeUnion(this.#answered, scope);
      callback.close('Signed in', `mcp-vitrine can now use ${this.server.url.origin}. You can close this tab.`);
    } catch (error) {
      callback.close('Not signed in', messageOf(error));
      await end({});
      throw this.restAfter(messageOf(error));
    }
  }

  /** Waits for another process's sign-in, and starts anew if that process ends first. */
  async #join(open: Open, challenge: Challenge, refused: string | undefined): Promise<void> {
    this.#announce(open);
    while (this.file.read().open?.link === open.link && Date.now() < open.until) {
      if (!isWaitedFor(open)) return this.#openOrJoin(challenge, refused);
      await sleep(POLL_MS);
    }
    if (!this.file.hasOtherThan(refused)) throw this.restAfter('The sign-in in the browser was not finished.');
  }

  #announce({ link }: Open): void {
    console.error(`mcp-vitrine: Sign in to ${this.server.url.origin} in your browser:\n${link}`);
  }
}

function isWaitedFor({ pid, until }: Open): boolean {
  try {
    // Signal 0 only asks whether the process is there.
    return Date.now() < until && process.kill(pid, 0);
  } catch {
    return false;
  }
}
