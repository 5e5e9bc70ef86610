// A fetch that sends the user's token. A request that is refused for want of one has not run, so it is sent again.
import { extractWWWAuthenticateParams, type FetchLike } from '@modelcontextprotocol/client';
import { untilAborted, withTimeLimit } from '../../base/time-limit.ts';
import { cancelledId, type Id, isRequest, type Message, parsedNow } from '../message.ts';
import { NoOAuth } from './grants.ts';
import { type SignIn, SignInError } from './sign-in.ts';

interface Waiting {
  /** How long a request waits for the person. The sign-in stays open after that. By default, until it ends. */
  patienceMs?: number;
  onWait?(): void;
}

/** Nobody waits for these, and they are repeated for ever, so they open no tab. */
const BACKGROUND = ['ping', 'subscriptions/listen'];
/** Enough for another process's token, a refresh, a sign-in and a wider scope. */
const MOST_SENDS = 5;

/** Rejects with a `SignInError` if a request was not run. With the user's own Authorization header, it is just `next`. */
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
    return new Response((await response.text()).replaceAll(token, '[token]'), response);
  }

  async function sendAgain(url: string | URL, init: RequestInit, first: Sent, signal: AbortSignal): Promise<Response> {
    const message = messageIn(init);
    const mayAsk = isRequest(message) && !BACKGROUND.includes(message.method);
    let { token, response } = first;
    let [hasRefreshed, hasAsked] = [false, false];
    for (let sends = 1; sends < MOST_SENDS && isRefusal(response); sends++) {
      const { scope, resourceMetadataUrl } = extractWWWAuthenticateParams(response);
      const challenge = { scope, resourceMetadataUrl };
      const lacksScope = response.status === 403;
      let isRenewed = (file.token ?? token) !== token;
      if (!isRenewed && lacksScope && !signIn.mayGain(scope)) break;
      if (!isRenewed && !lacksScope && hasAsked) throw signIn.restAfter('It refused the token of a new sign-in.');
      if (!isRenewed && !lacksScope && token && !hasRefreshed) {
        hasRefreshed = true;
        isRenewed = await untilAborted(signIn.refresh(challenge, token), signal);
      }
      if (!isRenewed) {
        if (!mayAsk && !signIn.inBrowser) break;
        hasAsked = true;
        onWait?.();
        const late = signIn.failure('The person must finish the sign-in in their browser. Then try again.');
        try {
          await withTimeLimit(patienceMs, late, signal, () => signIn.askPerson(challenge, token));
        } catch (error) {
          if (error instanceof NoOAuth) return response;
          throw error;
        }
      }
      await response.body?.cancel();
      token = file.token;
      response = await send(url, init, token);
    }
    if (response.status !== 403 || !isRefusal(response)) return response;
    const { scope } = extractWWWAuthenticateParams(response);
    await response.body?.cancel();
    throw new SignInError(`The sign-in to ${server.url.origin} lacks the scope ${scope ?? 'that this needs'}.`);
  }

  return async (url, init = {}) => {
    if (new URL(url).origin !== server.url.origin) return next(url, init);
    if (held.size > 0) held.get(cancelledId(messageIn(init)))?.abort();
    const { token } = file;
    const response = await send(url, init, token);
    if (!isRefusal(response)) return response;

    const message = messageIn(init);
    const cancel = new AbortController();
    if (isRequest(message)) held.set(message.id, cancel);
    const signal = AbortSignal.any(init.signal ? [init.signal, cancel.signal] : [cancel.signal]);
    try {
      return await sendAgain(url, init, { token, response }, signal);
    } finally {
      if (isRequest(message)) held.delete(message.id);
    }
  };
}

interface Sent {
  token: string | undefined;
  response: Response;
}

function isRefusal(response: Response): boolean {
  const { status } = response;
  return status === 401 || (status === 403 && extractWWWAuthenticateParams(response).error === 'insufficient_scope');
}

function messageIn({ body }: RequestInit): Message {
  return typeof body === 'string' ? parsedNow(body) : {};
}
