// Lets the proxy send requests of its own on a link, among those that it passes on.
import { randomUUID } from 'node:crypto';
import type { Fields } from '../base/intake.ts';
import { inTime } from '../base/time-limit.ts';
import { envelopeOf, type Id, type Packet, packetOf, type Request, readWhole, type Send } from './message.ts';

const ASK_TIMEOUT_MS = 10_000;

/** A server as the proxy talks to it. Whatever nobody waits for goes to `otherwise`. */
export class Peer {
  readonly send: Send;
  readonly #otherwise: Send;
  readonly #awaited = new Map<Id, Send>();

  constructor(send: Send, otherwise: Send) {
    this.send = send;
    this.#otherwise = otherwise;
  }

  readonly receive: Send = (packet) => {
    const { id, method } = packet.message;
    const onAnswer = method === undefined ? this.#awaited.get(id as Id) : undefined;
    if (onAnswer) this.#awaited.delete(id as Id);
    (onAnswer ?? this.#otherwise)(packet);
  };

  /** Sends a request, and gives its answer to `onAnswer`. */
  forward(packet: Packet, onAnswer: Send): void {
    this.#awaited.set(packet.message.id as Id, onAnswer);
    this.send(packet);
  }

  /** Whether its answer was awaited. */
  forget(id: Id): boolean {
    return this.#awaited.delete(id);
  }

  /** A request of the proxy's own, in the era of the host's request that caused it. */
  async ask(method: string, params: Fields, cause: Request): Promise<Fields> {
    const id = randomUUID();
    const request = packetOf({ id, method, params: { ...params, _meta: envelopeOf(cause) } });
    const answer = new Promise<Packet>((resolve) => this.forward(request, resolve));
    const packet = await inTime(answer, ASK_TIMEOUT_MS, 'The server').catch((late: unknown) => {
      // Nothing else would end a request over HTTP. An answer that still comes is awaited, so that the host never gets it.
      this.send(packetOf({ method: 'notifications/cancelled', params: { requestId: id } }));
      throw late;
    });
    const { result, error } = (await readWhole(packet)).message;
    if (!result) throw new Error(`${method} failed: ${error?.message}`);
    return result;
  }
}
