// Makes one session with the host out of however many the server needs. A host that speaks stdio greets only once, so
// when the server has forgotten us we greet it again, and restore what the host had asked for.
import type { Fields } from '../../base/intake.ts';
import { messageOf } from '../../base/text.ts';
import { fieldsOf, INTERNAL_ERROR, type Message, type Packet, packetOf, parsedNow, type Request } from '../message.ts';
import type { SignInError } from '../sign-in/signed-fetch.ts';
import { Failure, factsOf, isOutage } from './endpoint.ts';
import { LISTS, missedNews } from './missed.ts';
import { BackOff, LONGEST_PAUSE_MS } from './retrying.ts';
import { type Asking, Session, type Surroundings } from './session.ts';

const INITIALIZED = packetOf({ method: 'notifications/initialized' });
const RENEWED_AT_ONCE = 8;

/** A request whose effect lasts as long as a session, so that each new one must get it too. */
interface Standing {
  method: string;
  params: Fields;
  /** The last session that took it, or refused it for good. */
  settledIn: Session;
}

export class Sessions {
  readonly #around: Surroundings;
  readonly #stopping = new AbortController();
  readonly #backOff = new BackOff();
  /** By URI. */
  readonly #subscribed = new Map<string, Standing>();
  /** Where each of the host's requests was last sent. */
  readonly #sentIn = new WeakMap<Request, Session>();
  /** The newest, which is closed if it is gone, and may still be greeting. */
  #session: Session;
  #recoveredAt = 0;
  #renewing: Promise<Session> | undefined;
  #greeting: { params: Fields | undefined; lists: string[] } | undefined;
  #logging: Standing | undefined;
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
    const answer = await this.#inSession(request, (session) => {
      this.#sentIn.set(request, session);
      return session.ask(packet, asking);
    });
    if (answer.message.error) return answer;
    const { method, params: { uri, level } = {} } = request;
    const settledIn = this.#session;
    if (method === 'resources/subscribe') this.#subscribed.set(String(uri), { method, params: { uri }, settledIn });
    if (method === 'logging/setLevel') this.#logging = { method, params: { level }, settledIn };
    return answer;
  }

  /** Sends the host's notification, or its answer. */
  async tell(packet: Packet): Promise<void> {
    const session = this.#session;
    const { method } = packet.message;
    if (method === INITIALIZED.message.method) return this.#isAlone ? undefined : this.#begin(session, packet);
    // No other session has heard of the request that this answers.
    if (method === undefined) return session.isClosed ? undefined : session.answer(packet);
    return this.#inSession(packet.message, (current) => current.tell(packet));
  }

  /** Tells the session that got the request, even one that seems gone, since it may still be at work on it. */
  async cancel(request: Request, cancellation: Packet): Promise<void> {
    const session = this.#sentIn.get(request);
    await session?.tell(cancellation).catch((error: unknown) => {
      if (!session.isClosed && !isOutage(error)) throw error;
    });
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
    } catch (error) {
      void session.end();
      // Whatever became of the greeting, the requests that wait for it have not left.
      throw new Failure(messageOf(error), { ...factsOf(error), body: {}, isUnsent: true });
    }
    if (!this.#isAlone) report(`${endpoint.origin} had ended the session, so a new one was opened.`);
    this.#isAlone = false;
    // What the server cannot take yet does not keep the rest from working.
    await this.#restore(session).catch((error: unknown) => {
      report(error);
      this.catchUp(factsOf(error).signIn);
    });
    this.#tellOfMissed();
    return session;
  }

  /** Sends the standing requests that the session lacks. Rejects if any is left for another try. */
  async #restore(session: Session): Promise<void> {
    const refusals: unknown[] = [];
    const failures: unknown[] = [];
    const renew = async (standing: Standing): Promise<void> => {
      try {
        await session.askOwn(standing.method, standing.params);
        this.#hasMissed = true;
      } catch (error) {
        if (!isFinal(error)) return void failures.push(error);
        refusals.push(error);
      }
      standing.settledIn = session;
    };
    for (const left = this.#unsettled; left.length > 0 && !failures.some((each) => factsOf(each).isTemporary); ) {
      await Promise.all(left.splice(0, RENEWED_AT_ONCE).map(renew));
    }
    if (refusals.length > 0) this.#around.report(refusals[0]);
    if (failures.length > 0) throw failures[0];
  }

  get #unsettled(): Standing[] {
    const all = [...(this.#logging ? [this.#logging] : []), ...this.#subscribed.values()];
    return all.filter(({ settledIn }) => settledIn !== this.#session);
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
        await this.#restore(this.#session).finally(() => this.#hasMissed && this.#tellOfMissed());
      } catch (error) {
        asked = factsOf(error).retryAfterMs ?? 0;
        refusal = factsOf(error).signIn;
      }
    }
    this.#isRecovering = false;
    this.#recoveredAt = performance.now();
  }

  get #needsRecovery(): boolean {
    if (this.#stopping.signal.aborted) return false;
    return this.#hasMissed || this.#session.isClosed || this.#unsettled.length > 0;
  }

  #tellOfMissed(): void {
    this.#hasMissed = false;
    const news = missedNews(this.#greeting?.lists ?? [], this.#subscribed.keys());
    for (const packet of news) this.#around.receive(packet);
  }
}

/** Whether the server itself has said no to a request, and not for a fault of its own. */
function isFinal(error: unknown): boolean {
  const { body } = factsOf(error);
  return !isOutage(error) && body?.id != null && body.error?.code !== INTERNAL_ERROR;
}
