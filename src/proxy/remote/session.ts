// One session with a remote server: its requests, its stream of notifications, and how to tell that it is gone. Where
// there are no sessions, as in 2026-07-28, one without an id stands in.
import { randomUUID } from 'node:crypto';
import type { Fields } from '../../base/intake.ts';
import { isObject } from '../../base/json.ts';
import { withTimeLimit } from '../../base/time-limit.ts';
import {
  cancelledId,
  envelopeOf,
  errorOf,
  type Id,
  isRequest,
  type Message,
  type Packet,
  packetOf,
  parsedNow,
  type Send,
} from '../message.ts';
import { discard, isEventStream, type Position, readEvents, readJsonBody, typeOf } from './body.ts';
import { type Endpoint, type Exchange, Failure, factsOf } from './endpoint.ts';
import { ANSWER_MS, BackOff, keepOpen, type Patience, type Report } from './retrying.ts';

/** How long a stream may go on after its answer. One that ends by itself leaves its connection for the next request. */
const LINGER_MS = 2_000;
/** The specification says 404. Servers that follow the SDKs' examples say 400, in various words. */
const GONE_STATUSES: unknown[] = [400, 404, 410];
/** The server still has the stream's last connection. */
const CONFLICT = 409;
const METHOD_NOT_FOUND = -32601;

export interface Surroundings {
  endpoint: Endpoint;
  patience: Patience;
  /** Takes the server's requests and notifications. */
  receive: Send;
  report: Report;
}

export interface Asking {
  signal: AbortSignal;
  headers?: Record<string, string>;
  /** Takes the notifications on the request's stream, in place of `receive`. */
  onNotification?: Send;
}

export class Session {
  readonly #around: Surroundings;
  readonly #renames: boolean;
  readonly #closing = new AbortController();
  /** The server's ids of its requests that the host has yet to answer, by the ids that the host knows. */
  readonly #questions = new Map<Id, Id>();
  #id: string | undefined;
  #version: string | undefined;
  #checking: Promise<boolean> | undefined;

  /**
   * Each session numbers its requests anew, so a late answer to one session could pass for an answer to the next. With
   * `renames`, the host gets other ids.
   */
  constructor(around: Surroundings, renames: boolean) {
    this.#around = around;
    this.#renames = renames;
  }

  get isClosed(): boolean {
    return this.#closing.signal.aborted;
  }

  /** Sends a request once, and gives its answer. Rejects as soon as it is clear that none will come. */
  async ask(request: Packet, { signal, headers, onNotification }: Asking): Promise<Packet> {
    const { id, method } = request.message;
    const done = new AbortController();
    const exchange = this.#exchange(AbortSignal.any([signal, done.signal]));
    const response = await this.#around.endpoint.post(request, exchange, headers);
    if (method === 'initialize') this.#id = response.headers.get('mcp-session-id') || undefined;
    const answer = await new Promise<Packet>((resolve, reject) => {
      let isAnswered = false;
      const receive: Send = (packet) => {
        if (packet.message.method !== undefined) return (onNotification ?? this.#pass)(packet);
        isAnswered = true;
        const usable = asAnswerTo(id as Id, packet);
        if (usable) resolve(usable);
        else reject(this.#unanswered('sent what is no answer to the request'));
      };
      const mayResume = !envelopeOf(request.message);
      this.#readReply(response, { ...exchange, sessionId: this.#id }, receive, () => mayResume && !isAnswered).then(
        () => reject(this.#unanswered('closed the connection without an answer', isEventStream(response))),
        reject,
      );
    }).finally(() => setTimeout(() => done.abort(), LINGER_MS).unref());
    const version = method === 'initialize' && parsedNow(answer.line).result?.protocolVersion;
    if (version) this.#version = String(version);
    return answer;
  }

  /** A request of the proxy's own. Rejects if the server answers with an error. */
  async askOwn(method: string, params?: Fields): Promise<void> {
    const request = packetOf({ id: randomUUID(), method, ...(params && { params }) });
    const { message: body } = await this.#inTime((signal) => this.ask(request, { signal }));
    const { origin } = this.#around.endpoint;
    if (body.error) throw new Failure(`${origin} refused ${method}: ${body.error.message}`, { body });
  }

  /** Sends a notification, or an answer. */
  async tell(packet: Packet): Promise<void> {
    discard(await this.#inTime((signal) => this.#around.endpoint.post(packet, this.#exchange(signal))));
  }

  /** Sends the host's answer to a request of the server's, unless that came from another session. */
  async answer(packet: Packet): Promise<void> {
    const known = packet.message.id as Id;
    const id = this.#questions.get(known);
    this.#questions.delete(known);
    if (!this.#renames) await this.tell(packet);
    else if (id !== undefined) await this.tell(packetOf({ ...packet.message, id }));
  }

  /** Whether a failure means that the server no longer knows this session, and so has done nothing. */
  async isGone(error: unknown, refused?: Message): Promise<boolean> {
    const { status, body } = factsOf(error);
    if (!GONE_STATUSES.includes(status)) return false;
    const isAboutRequest = body?.id != null && body.id === refused?.id;
    if (this.#id && refused && status === 404 && !isAboutRequest) return true;
    // The same statuses are given for a bad request, an unknown resource, or a stream that the server does not offer.
    // Only a session that is gone gives them for a ping too.
    this.#checking ??= this.askOwn('ping')
      .then(
        () => false,
        (refusal: unknown) =>
          GONE_STATUSES.includes(factsOf(refusal).status) && factsOf(refusal).body?.error?.code !== METHOD_NOT_FOUND,
      )
      .finally(() => {
        this.#checking = undefined;
      });
    return this.#checking;
  }

  /** Keeps the stream of notifications open until the session is closed. */
  listen({ onGone, onMissed }: { onGone(): void; onMissed(): void }): void {
    const { endpoint, patience, report } = this.#around;
    const position: Position = {};
    let [hasOpened, hasLostPlace] = [false, false];
    const follow = async (onOpen: () => boolean, signal: AbortSignal): Promise<boolean> => {
      const resumes = position.lastEventId !== undefined;
      let response: Response;
      try {
        response = await endpoint.get(position.lastEventId, this.#exchange(signal));
      } catch (error) {
        const { status, isTemporary } = factsOf(error);
        if (await this.isGone(error)) {
          onGone();
          return true;
        }
        // A server with no route for GET says 404 where it should say 405.
        if (status === 405 || (status === 404 && !hasOpened)) return true;
        if (status && !isTemporary && status !== CONFLICT) position.lastEventId = undefined;
        throw error;
      }
      if (!isEventStream(response)) {
        discard(response);
        if (hasOpened) throw this.#unanswered('sent no stream');
        return true;
      }
      if ((onOpen() && !resumes) || hasLostPlace) onMissed();
      [hasOpened, hasLostPlace] = [true, false];
      await readEvents(response, position, this.#pass).catch((error: unknown) => {
        // A message that is past the limit would only be sent again.
        if (error instanceof RangeError) [position.lastEventId, hasLostPlace] = [undefined, true];
      });
      return false;
    };
    void keepOpen({ follow, position, patience, signal: this.#closing.signal, report });
  }

  /** Stops listening, and withdraws what the server has asked the host. Requests under way may still be answered. */
  close(): void {
    this.#closing.abort();
    for (const requestId of this.#questions.keys()) {
      const params = { requestId, reason: 'The server ended the session.' };
      this.#around.receive(packetOf({ method: 'notifications/cancelled', params }));
    }
    this.#questions.clear();
  }

  /** Closes it, and tells the server. One that does not hear of it ends the session in its own time. */
  async end(): Promise<void> {
    const isKnown = this.#id && !this.isClosed;
    this.close();
    if (!isKnown) return;
    await this.#inTime((signal) => this.#around.endpoint.delete(this.#exchange(signal))).then(discard, () => {});
  }

  /** Reads all that comes in reply to a request. A stream whose events have ids is resumed while `wantsMore`. */
  async #readReply(first: Response, exchange: Exchange, receive: Send, wantsMore: () => boolean): Promise<void> {
    const { endpoint, patience } = this.#around;
    const position: Position = {};
    const backOff = BackOff.forRequest();
    for (let response = first; ; ) {
      if (!isEventStream(response)) return this.#readJson(response, receive);
      const broken = await readEvents(response, position, receive).catch((error: unknown) => endpoint.failure(error));
      const isResumable = position.lastEventId !== undefined && wantsMore() && (!broken || broken.facts.isTemporary);
      if (!isResumable && broken) throw this.#unanswered(`gave no answer. ${broken.message}`, broken.facts.isTemporary);
      if (!isResumable) return;
      await backOff.pause(exchange.signal, position.retryMs);
      response = await patience
        .with(
          () => this.#resume(position, exchange),
          (error) => factsOf(error).isTemporary || factsOf(error).status === CONFLICT,
          exchange.signal,
        )
        .catch((error: Error) => {
          // Whatever is refused now, the request itself was not.
          throw this.#unanswered(`closed the connection without an answer. ${error.message}`);
        });
    }
  }

  /** Silence is no failure, since some servers send the headers only with the first event. It is met by asking again. */
  async #resume({ lastEventId }: Position, exchange: Exchange): Promise<Response> {
    const silence = new Error('The stream did not open in time.');
    // The response is read after the time limit is over, and must still end with the exchange.
    const open = (late: AbortSignal): Promise<Response> =>
      this.#around.endpoint.get(lastEventId, { ...exchange, signal: AbortSignal.any([exchange.signal, late]) });
    for (;;) {
      try {
        return await withTimeLimit(ANSWER_MS, silence, undefined, open);
      } catch (error) {
        if (error !== silence) throw error;
      }
    }
  }

  async #readJson(response: Response, receive: Send): Promise<void> {
    const type = typeOf(response);
    if (type === 'application/json') {
      await readJsonBody(response, receive).catch((error: unknown) => {
        throw this.#around.endpoint.failure(error);
      });
    } else discard(response);
    throw this.#unanswered(`sent HTTP ${response.status}${type && ` and ${type}`} with no answer in it`);
  }

  /** Gives the host a request or a notification of the server's. */
  readonly #pass: Send = (packet) => {
    const { message } = packet;
    const { receive } = this.#around;
    if (isRequest(message)) {
      if (this.isClosed) return;
      const id = this.#renames ? randomUUID() : message.id;
      this.#questions.set(id, message.id);
      return receive(id === message.id ? packet : packetOf({ ...message, id }));
    }
    const cancelled = cancelledId(message);
    if (cancelled === undefined) return message.method === undefined ? undefined : receive(packet);
    for (const [requestId, id] of this.#questions) {
      if (id !== cancelled) continue;
      this.#questions.delete(requestId);
      receive(packetOf({ ...message, params: { ...message.params, requestId } }));
    }
  };

  #exchange(signal: AbortSignal): Exchange {
    return { sessionId: this.#id, protocolVersion: this.#version, signal };
  }

  /** For what the host does not wait for, and so cannot give up on. */
  #inTime<Value>(work: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
    return this.#around.endpoint.inTime(ANSWER_MS, work);
  }

  #unanswered(what: string, isTemporary = false): Failure {
    return new Failure(`${this.#around.endpoint.origin} ${what.replace(/\.?$/, '.')}`, { isTemporary });
  }
}

/**
 * An answer as a host will take it, since hosts drop any other and go on waiting. It came in reply to this request, so an
 * error is about this request whatever its id.
 */
function asAnswerTo(id: Id, packet: Packet): Packet | undefined {
  const { message, isUnread } = packet;
  const isSame = String(message.id) === String(id);
  if (isUnread) return message.id === id ? packet : undefined;
  const error = errorOf(message);
  if (!error && !(isSame && isObject(message.result))) return undefined;
  const isWellFormed = message.id === id && message.jsonrpc === '2.0' && Object.keys(message).length === 3;
  if (isWellFormed && error === message.error) return packet;
  return packetOf(error ? { id, error } : { id, result: message.result as Fields });
}
