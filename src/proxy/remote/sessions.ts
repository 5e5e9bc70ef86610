// Makes one session with the host out of however many the server needs. A host that speaks stdio greets only once, so
// when the server has forgotten us we greet it again, and restore what the host had asked for.
import type { Fields } from '../../base/intake.ts';
import { messageOf } from '../../base/text.ts';
import { fieldsOf, type Message, type Packet, packetOf, parsedNow, type Request } from '../message.ts';
import type { SignInError } from '../sign-in/signed-fetch.ts';
import { Failure, factsOf, isOutage } from './endpoint.ts';
import { LISTS, missedNews } from './missed.ts';
import { BackOff, LONGEST_PAUSE_MS } from './retrying.ts';
import { type Asking, Session, type Surroundings } from './session.ts';

const INITIALIZED = packetOf({ method: 'notifications/initialized' });
const RENEWED_AT_ONCE = 8;

export class Sessions {
  readonly #around: Surroundings;
  readonly #stopping = new AbortController();
  readonly #backOff = new BackOff();
  readonly #subscribed = new Set<string>();
  /** The newest, which is closed if it is gone, and may still be greeting. */
  #session: Session;
  #recoveredAt = 0;
  #renewing: Promise<Session> | undefined;
  #greeting: { params: Fields | undefined; lists: string[] } | undefined;
  #logging: Fields | undefined;
  #isRecovering = false;
  /** The host was greeted in the server's place, and the server has had no session yet. */
  #isAlone = false;
  /** Whether the host may hold lists or resources that are out of date, and has not been told. */
  #hasMissed = false;

  constructor(around: Surroundings) {
    this.#around = around;
    this.#session = new Session(around, false);
  }

  /** Sends the host's request. It is sent a second time only if the server refused it for want of a session. */
  async ask(packet: Packet, asking: Asking): Promise<Packet> {
    const request = packet.message as Request;
    if (request.method === 'initialize') return this.#greet(packet, asking);
    // A ping must neither open a sign-in nor wait for one.
    if (request.method === 'ping' && this.#isAlone) throw new Failure('The server has not been greeted.');
    if (request.method === 'resources/unsubscribe') this.#subscribed.delete(String(request.params?.uri));
    const answer = await this.#inSession(request, (session) => session.ask(packet, asking));
    if (answer.message.error) return answer;
    if (request.method === 'resources/subscribe') this.#subscribed.add(String(request.params?.uri));
    if (request.method === 'logging/setLevel') this.#logging = { level: request.params?.level };
    return answer;
  }

  /** Sends the host's notification, or its answer. */
  async tell(packet: Packet): Promise<void> {
    const session = this.#session;
    const { method } = packet.message;
    if (method === INITIALIZED.message.method) return this.#isAlone ? undefined : this.#begin(session, packet);
    // These are about a request, of which no other session has heard.
    if (method === undefined) return session.isClosed ? undefined : session.answer(packet);
    if (method === 'notifications/cancelled') return session.isClosed ? undefined : session.tell(packet);
    return this.#inSession(packet.message, (current) => current.tell(packet));
  }

  /** Tries the server until it answers, and then tells the host to ask again for what it may have missed. */
  catchUp(refusal?: SignInError): void {
    if (!this.#greeting) return;
    this.#hasMissed = true;
    if (!this.#isRecovering) void this.#recover(refusal);
  }

  /**
   * Answers the greeting of a host that would otherwise end us before the server is up, or the person has signed in. The
   * server is greeted later, as after a restart.
   */
  greetAlone({ id, params }: Request): Packet {
    this.#session.close();
    this.#isAlone = true;
    this.#greeting = { params, lists: [...LISTS] };
    const capabilities = Object.fromEntries(LISTS.map((list) => [list, { listChanged: true }]));
    const serverInfo = { name: 'mcp-vitrine', version: '1' };
    return packetOf({ id, result: { protocolVersion: params?.protocolVersion, capabilities, serverInfo } });
  }

  end(): Promise<void> {
    this.#stopping.abort();
    return this.#session.end();
  }

  /** The host hears that lists can change whatever the server says, since a restart can change them. */
  async #greet(packet: Packet, asking: Asking): Promise<Packet> {
    void this.#session.end();
    this.#session = new Session(this.#around, this.#greeting !== undefined);
    const answer = await this.#session.ask(packet, asking);
    const { result } = parsedNow(answer.line);
    if (!result) return answer;
    const capabilities = { ...fieldsOf(result.capabilities) };
    const lists = LISTS.filter((list) => capabilities[list]);
    for (const list of lists) capabilities[list] = { ...fieldsOf(capabilities[list]), listChanged: true };
    this.#greeting = { params: packet.message.params, lists };
    return lists.length > 0 ? packetOf({ ...answer.message, result: { ...result, capabilities } }) : answer;
  }

  /** Ends the host's own handshake. If that fails, the next session repeats it. */
  async #begin(session: Session, initialized: Packet): Promise<void> {
    try {
      await session.tell(initialized);
    } catch (error) {
      const isLost = factsOf(error).isTemporary || (await session.isGone(error, initialized.message));
      if (isLost && this.#greeting) return this.#lose(session);
      this.#around.report(error);
    }
    this.#listen(session);
  }

  async #inSession<Value>(message: Message, send: (session: Session) => Promise<Value>): Promise<Value> {
    for (let isRepeat = false; ; isRepeat = true) {
      const session = await this.#current();
      try {
        return await send(session);
      } catch (error) {
        if (!this.#greeting || !(await session.isGone(error, message))) throw error;
        this.#lose(session);
        if (isRepeat) throw error;
      }
    }
  }

  /** All who find the session gone wait for one new greeting. */
  async #current(): Promise<Session> {
    if (this.#session.isClosed && !this.#stopping.signal.aborted) {
      this.#renewing ??= this.#renew().finally(() => {
        this.#renewing = undefined;
      });
    }
    return this.#renewing ?? this.#session;
  }

  async #renew(): Promise<Session> {
    const { endpoint, report } = this.#around;
    const session = new Session(this.#around, true);
    this.#session = session;
    try {
      await session.askOwn('initialize', this.#greeting?.params);
      await session.tell(INITIALIZED);
      this.#listen(session);
      await this.#restore(session);
    } catch (error) {
      void session.end();
      // Whatever became of the greeting, the requests that wait for it have not left.
      throw new Failure(messageOf(error), { ...factsOf(error), body: {}, isUnsent: true });
    }
    if (!this.#isAlone) report(`${endpoint.origin} had ended the session, so a new one was opened.`);
    this.#isAlone = false;
    this.#tellOfMissed();
    return session;
  }

  /** What the server now refuses does not keep the rest from working. */
  async #restore(session: Session): Promise<void> {
    const refusals: unknown[] = [];
    const ask = (method: string, params: Fields): Promise<void> =>
      session.askOwn(method, params).catch((error: unknown) => {
        if (factsOf(error).isTemporary) throw error;
        refusals.push(error);
      });
    if (this.#logging) await ask('logging/setLevel', this.#logging);
    for (const uris = [...this.#subscribed]; uris.length > 0; ) {
      await Promise.all(uris.splice(0, RENEWED_AT_ONCE).map((uri) => ask('resources/subscribe', { uri })));
    }
    if (refusals.length > 0) this.#around.report(refusals[0]);
  }

  #listen(session: Session): void {
    session.listen({ onGone: () => this.#lose(session), onMissed: () => this.#tellOfMissed() });
  }

  /** The host may send nothing for hours, and still expects its notifications. */
  #lose(session: Session): void {
    if (session.isClosed || !this.#greeting) return;
    session.close();
    this.catchUp();
  }

  /** After a refusal, it waits for a sign-in, since each try could open a tab. */
  async #recover(refusal: SignInError | undefined): Promise<void> {
    const { signal } = this.#stopping;
    this.#isRecovering = true;
    // A server that fails again at once is tried ever more slowly.
    if (performance.now() - this.#recoveredAt > LONGEST_PAUSE_MS) this.#backOff.reset();
    for (let asked = 0; this.#needsRecovery; ) {
      try {
        await refusal?.untilSignedIn?.();
        await this.#backOff.pause(AbortSignal.any([signal, this.#around.patience.nextSuccess]), asked).catch(() => {});
        if (!this.#needsRecovery) break;
        await this.#inSession({}, (session) => session.askOwn('ping')).catch((error: unknown) => {
          // A server that refuses a ping is there all the same.
          if (isOutage(error) || this.#session.isClosed) throw error;
        });
        if (this.#hasMissed) this.#tellOfMissed();
      } catch (error) {
        asked = factsOf(error).retryAfterMs ?? 0;
        refusal = factsOf(error).signIn;
      }
    }
    this.#isRecovering = false;
    this.#recoveredAt = performance.now();
  }

  get #needsRecovery(): boolean {
    return !this.#stopping.signal.aborted && (this.#hasMissed || this.#session.isClosed);
  }

  #tellOfMissed(): void {
    this.#hasMissed = false;
    for (const packet of missedNews(this.#greeting?.lists ?? [], this.#subscribed)) this.#around.receive(packet);
  }
}
