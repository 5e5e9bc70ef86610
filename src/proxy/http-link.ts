// The link to a remote server over Streamable HTTP. Once the server has been greeted, none of its troubles ends the link.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../base/text.ts';
import {
  cancelledId,
  envelopeOf,
  errorOf,
  type Id,
  INTERNAL_ERROR,
  isRequest,
  type Link,
  type Packet,
  packetOf,
  parsedNow,
  plainParams,
  type Request,
  type Send,
} from './message.ts';
import { HEADER_MISMATCH, paramHeaders } from './param-headers.ts';
import { patientFetch } from './patient-fetch.ts';
import { Endpoint, factsOf, isOutage } from './remote/endpoint.ts';
import { ANSWER_MS, Patience } from './remote/retrying.ts';
import { Sessions } from './remote/sessions.ts';
import { subscribe } from './remote/subscription.ts';
import type { Remote } from './sign-in/grants.ts';
import { SignIn } from './sign-in/sign-in.ts';
import { signedFetch } from './sign-in/signed-fetch.ts';

const GRACE_MS = 1_500;
const POLL_MS = 20;
/** Hosts wait about 60 seconds, and should first be told that the person has to sign in. */
const SIGN_IN_MS = 45_000;
/** A host ends the proxy if one of these gets no answer. Any other request may take as long as the host likes. */
const DEADLINES_MS = new Map([
  ['initialize', ANSWER_MS],
  ['server/discover', ANSWER_MS],
  ['ping', 5_000],
]);
/** Nothing may overtake these, since they open the session. */
const HANDSHAKE: unknown[] = ['initialize', 'notifications/initialized'];
const LIST = /^(tools|prompts|resources|resources\/templates)\/list$/;
/** Like lists, these do no harm if the server gets them twice. */
const HARMLESS = ['server/discover', 'resources/subscribe', 'resources/unsubscribe', 'logging/setLevel'];

export interface HttpOptions extends Remote {
  receive: Send;
  /** With `isOutdated`, what is known of the tool must not be used. */
  inputSchemaFor(call: Request, isOutdated: boolean): Promise<unknown>;
  report(error: unknown): void;
}

/** Speaks Streamable HTTP to the server for a host that speaks stdio. Every request that fails gets an error. */
export function linkToUrl({ receive, inputSchemaFor, report, ...server }: HttpOptions): Link {
  const patience = new Patience(report);
  const fetch = signedFetch(new SignIn(server), patientFetch, { patienceMs: SIGN_IN_MS });
  const endpoint = new Endpoint(server, fetch);
  const sessions = new Sessions({ endpoint, patience, receive, report });
  const open = new Map<Id, { request: Request; giveUp: AbortController }>();
  let listFailure = new AbortController();
  let handshake: Promise<unknown> = Promise.resolve();
  let end: (outcome: number | Promise<number>) => void;
  const ended = new Promise<number>((resolve) => {
    end = resolve;
  });

  async function answerTo(packet: Packet, request: Request, signal: AbortSignal): Promise<Packet> {
    const { method } = request;
    if (method === 'subscriptions/listen') {
      const nextListFailure = (): AbortSignal => listFailure.signal;
      return subscribe({
        ask: (asking) => sessions.ask(packet, asking),
        nextListFailure,
        patience,
        receive,
        report,
        signal,
      });
    }
    const ask = (mirrored: Record<string, string> = {}): Promise<Packet> =>
      patience.with(
        () => sessions.ask(packet, { signal, headers: mirrored }),
        (error) => mayRepeat(method, error),
        signal,
      );
    if (method !== 'tools/call' || !envelopeOf(request)) return ask();

    const mirror = async (isOutdated: boolean): Promise<Record<string, string>> =>
      paramHeaders(await inputSchemaFor(request, isOutdated), plainParams(request).arguments);
    try {
      return await ask(await mirror(false));
    } catch (error) {
      const { status, body } = factsOf(error);
      if (status !== 400 || body?.error?.code !== HEADER_MISMATCH) throw error;
      return ask(await mirror(true));
    }
  }

  async function ask(packet: Packet, request: Request, turn: Promise<unknown>, signal: AbortSignal): Promise<void> {
    const { id, method } = request;
    const deadline = DEADLINES_MS.get(method);
    const inTurn = (until: AbortSignal): Promise<Packet> => turn.then(() => answerTo(packet, request, until));
    let answer: Packet;
    try {
      answer = await (deadline ? endpoint.inTime(deadline, inTurn, signal) : inTurn(signal));
    } catch (failure) {
      if (signal.aborted) return;
      const { body = {}, signIn } = factsOf(failure);
      const theirs = errorOf(body) === body.error ? body.error : undefined;
      const error = theirs ?? { code: INTERNAL_ERROR, message: messageOf(failure) };
      const message = error.message + adviceAfter(method, failure);
      answer = packetOf({ id, error: { ...error, message } });
      // A host ends a server that fails its ping, and it is the proxy that it would end.
      if (method === 'ping' && !envelopeOf(request)) answer = packetOf({ id, result: {} });
      const mayPass = signIn !== undefined || isOutage(failure);
      // A host does not ask again for a list, and would go without its tools.
      if (LIST.test(method) && mayPass) {
        sessions.catchUp(signIn);
        listFailure.abort();
        listFailure = new AbortController();
      }
      // No host goes on after a failed greeting, unless the server's own error tells it how.
      if (method === 'initialize' && mayPass) {
        report(failure);
        answer = sessions.greetAlone(request);
        sessions.catchUp(signIn);
      } else if (method === 'initialize' && !theirs) end(Promise.reject(new Error(message)));
    }
    if (signal.aborted) return;
    open.delete(id);
    receive(answer);
  }

  function cancel(id: Id, cancellation: Packet): void {
    const { request, giveUp } = open.get(id) ?? {};
    open.delete(id);
    giveUp?.abort();
    // From 2026-07-28, closing a request's stream is all that cancels it.
    if (request && !envelopeOf(request)) sessions.cancel(request, cancellation).catch(report);
  }

  return {
    send({ line, isUnread, message: known }) {
      const message = isUnread ? parsedNow(line) : known;
      const packet = { line, message };
      if (!message.jsonrpc) return report('The host sent a line that is not one JSON-RPC message.');
      const cancelled = cancelledId(message);
      if (cancelled !== undefined) return cancel(cancelled, packet);
      const giveUp = new AbortController();
      if (isRequest(message)) open.set(message.id, { request: message, giveUp });
      // The server may wait for an answer before it ends the handshake.
      const turn = message.method === undefined ? Promise.resolve() : handshake;
      const sending = isRequest(message)
        ? ask(packet, message, turn, giveUp.signal)
        : turn.then(() => sessions.tell(packet));
      const sent = sending.catch(report);
      if (HANDSHAKE.includes(message.method)) handshake = sent;
    },
    ended,
    async stop(signal) {
      for (let waited = 0; !signal && open.size > 0 && waited < GRACE_MS; waited += POLL_MS) await sleep(POLL_MS);
      for (const { giveUp } of open.values()) giveUp.abort();
      await Promise.race([sessions.end(), sleep(GRACE_MS)]);
      end(0);
    },
  };
}

function mayRepeat(method: string, failure: unknown): boolean | undefined {
  const { isTemporary, isUnsent, status } = factsOf(failure);
  if (method === 'ping') return false;
  // A balancer says 404 while it has no instance. To `server/discover`, that is also how some older servers say no.
  if (method === 'initialize') return isOutage(failure) || status === 404;
  return isTemporary && (isUnsent || HARMLESS.includes(method) || LIST.test(method));
}

/** What to do about a failure. A model calls again unless it is told that the call may have had its effect. */
function adviceAfter(method: string, failure: unknown): string {
  const { isUnsent, status = 0 } = factsOf(failure);
  if (method === 'initialize' && status === 404) return '\nThere is no MCP server at this URL. Check its path.';
  if (method !== 'tools/call') return '';
  if (isUnsent) return '\nThe call was not sent, so it has not run.';
  const isRefused = status >= 400 && status < 500;
  return isRefused
    ? ''
    : '\nThe call may have run. If it changes anything, check whether it did before you call again.';
}
