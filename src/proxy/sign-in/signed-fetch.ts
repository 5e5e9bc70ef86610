// A fetch that sends the user's token. A request that is refused for want of one has not run, so it is sent again.
import { extractWWWAuthenticateParams, type FetchLike } from '@modelcontextprotocol/client';
import { messageOf } from '../../base/text.ts';
import { withTimeLimit } from '../../base/time-limit.ts';
import { cancelledId, type Id, isRequest, type Message, parsedNow } from '../message.ts';
import { startOfBody } from '../remote/body.ts';
import { NoOAuth, Outage } from './grants.ts';
import type { SignIn } from './sign-in.ts';

/** A request was not run, for want of a token. The message holds no secret. */
export class SignInError extends Error {
  /** Waits until the person has signed in. There is none if the authorization server is only down. */
  readonly untilSignedIn: (() => Promise<void>) | undefined;

  constructor(message: string, untilSignedIn: SignInError['untilSignedIn']) {
    super(message);
    this.untilSignedIn = untilSignedIn;
  }
}

interface Waiting {
  /** How long a request waits for a token. The sign-in stays open after that. By default, until it ends. */
  patienceMs?: number;
  /** Is called when a request starts to wait for the person. */
  onWait?(): void;
}

/** One message's way to a token. */
interface Attempt {
  message: Message;
  /** What it was last sent with. */
  token: string | undefined;
  hasRefreshed?: boolean;
  hasAsked?: boolean;
}

/** Enough for another process's token, a refresh, a sign-in and a wider scope. */
const MOST_SENDS = 5;

/** With the user's own Authorization header, it is just `next`. */
export function signedFetch(signIn: SignIn, next: FetchLike, { patienceMs = Infinity, onWait }: Waiting): FetchLike {
  const { server, file } = signIn;
  if (new Headers(server.headers).has('authorization')) return next;
  /** The requests that were refused and will be sent again, unless they are cancelled first. */
  const held = new Map<Id | undefined, AbortController>();

  async function send(url: string | URL, init: RequestInit, token: string | undefined): Promise<Response> {
    if (!token) return next(url, init);
    const headers = new Headers(init.headers);
    headers.set('authorization', `Bearer ${token}`);
    const response = await next(url, { ...init, headers });
    // The text of a failure is shown to the model, and may quote the request.
    if (response.status < 400) return response;
    return new Response((await startOfBody(response)).replaceAll(token, '[token]'), response);
  }

  /** Says whether there is now a token with which to try again. */
  async function renew(attempt: Attempt, refusal: Response): Promise<boolean> {
    const { message, token } = attempt;
    const { scope, resourceMetadataUrl } = extractWWWAuthenticateParams(refusal);
    const challenge = { scope, resourceMetadataUrl };
    if (file.hasOtherThan(token)) return true;
    if (refusal.status === 403) {
      if (!signIn.mayGain(scope)) throw new Error(`The sign-in lacks the scope ${scope ?? 'that this needs'}.`);
    } else if (attempt.hasAsked) {
      throw signIn.restAfter('It refused the token of a new sign-in.');
    } else if (token && !attempt.hasRefreshed) {
      attempt.hasRefreshed = true;
      if (await signIn.refresh(challenge, token)) return true;
    }
    // Pings and streams are repeated for ever with nobody watching, so they open no tab.
    const isWanted = isRequest(message) && message.method !== 'subscriptions/listen';
    if (message.method === 'ping' || !(isWanted || signIn.inBrowser)) return false;
    attempt.hasAsked = true;
    onWait?.();
    await signIn.askPerson(challenge, token);
    return true;
  }

  async function renewInTime(attempt: Attempt, refusal: Response, signal: AbortSignal): Promise<boolean> {
    const late = new Error('The person must finish the sign-in in their browser. Then try again.');
    try {
      return await withTimeLimit(patienceMs, late, signal, () => renew(attempt, refusal));
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof NoOAuth) return false;
      // Until the person is asked, all that can be slow is a refresh.
      const cause =
        error === late && !attempt.hasAsked ? new Outage('Its authorization server is slow to answer.') : error;
      const untilSignedIn = cause instanceof Outage ? undefined : () => file.untilOtherThan(attempt.token);
      throw new SignInError(`Could not sign in to ${server.url.origin}. ${messageOf(cause)}`, untilSignedIn);
    }
  }

  return async (url, init = {}) => {
    if (new URL(url).origin !== server.url.origin) return next(url, init);
    if (held.size > 0) held.get(cancelledId(messageIn(init)))?.abort();
    const { token } = file;
    let response = await send(url, init, token);
    if (!isRefusal(response)) return response;

    const message = messageIn(init);
    const attempt = { message, token };
    const cancel = new AbortController();
    const signal = AbortSignal.any(init.signal ? [init.signal, cancel.signal] : [cancel.signal]);
    if (isRequest(message)) held.set(message.id, cancel);
    try {
      for (let sends = 1; sends < MOST_SENDS && isRefusal(response); sends++) {
        if (!(await renewInTime(attempt, response, signal))) break;
        await response.body?.cancel().catch(() => {});
        attempt.token = file.token;
        response = await send(url, init, attempt.token);
      }
      return response;
    } finally {
      if (isRequest(message)) held.delete(message.id);
    }
  };
}

function isRefusal(response: Response): boolean {
  const { status } = response;
  return status === 401 || (status === 403 && extractWWWAuthenticateParams(response).error === 'insufficient_scope');
}

function messageIn({ body }: RequestInit): Message {
  return typeof body === 'string' ? parsedNow(body) : {};
}
