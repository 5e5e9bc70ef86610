// A bus that carries change notifications between nodes, over one channel of Redis.
import { InMemoryServerEventBus, type ServerEvent, type ServerEventBus } from '@modelcontextprotocol/server';
import { checkOptions, FUNCTION, STRING } from '../base/options.ts';
import { gapListeners, type Stamp, stamps } from '../delivery/viewing/updates.ts';
import { checkClient, checkListening, type RedisClient } from './client.ts';
import { listen, restAfter } from './listen.ts';

export interface RedisBusOptions {
  /** Default `vitrine:events`. */
  channel?: string;
  /** Default: `console.error`. */
  onError?: (error: unknown) => void;
}

export interface RedisBus extends ServerEventBus {
  /** Resolves once this node hears the others. */
  readonly ready: Promise<void>;
  /** Closes the bus's own connection. */
  close(): void;
}

/** Through an outage the client queues what is published, so past this many, events are dropped. */
const MAX_UNSENT = 10_000;

/** One with no event says that its node has failed to send some. */
interface Message {
  from: string;
  event?: ServerEvent;
  stamp?: Stamp | undefined;
}

/** Carries change notifications between nodes. A node hears its own events even while Redis is down. */
export function redisBus(client: RedisClient, options: RedisBusOptions = {}): RedisBus {
  checkClient(client);
  checkListening(client);
  checkOptions('options of redisBus', options, { channel: STRING, onError: FUNCTION });
  const { channel = 'vitrine:events', onError = (error) => console.error('mcp-vitrine:', error) } = options;
  const local = new InMemoryServerEventBus(onError);
  const node = crypto.randomUUID();
  const closing = new AbortController();
  const afterGap = new Set<() => void>();
  let unsent = 0;
  let lost = 0;

  const onGap = (): void => {
    for (const tell of afterGap) tell();
  };
  const receive = (message: string): void => {
    try {
      const { from, event, stamp } = JSON.parse(message) as Message;
      if (typeof from !== 'string') throw new TypeError('It names no node.');
      if (from === node) return;
      if (!event) {
        onGap();
        return;
      }
      const valid = event.kind === 'resource_updated' ? typeof event.uri === 'string' : event.kind.endsWith('_changed');
      if (typeof stamp?.[0] === 'string' && Number.isFinite(stamp[1])) stamps.set(event, stamp);
      if (valid) local.publish(event);
    } catch (cause) {
      onError(new Error(`A message on ${channel} is not an event.`, { cause }));
    }
  };
  const send = async (message: Message): Promise<unknown> => client.publish(channel, JSON.stringify(message));

  /** Other nodes may have stayed connected, and then only this tells them that they have missed an event. */
  const admitLoss = async (): Promise<void> => {
    if (++lost > 1) return;
    for (let tries = 1; lost > 0; tries++) {
      await restAfter(tries, closing.signal);
      if (closing.signal.aborted) return;
      const admitted = lost;
      const isSent = await send({ from: node }).then(
        () => true,
        () => false,
      );
      if (isSent) lost -= admitted;
    }
  };
  const onLoss = (error: unknown): void => {
    void admitLoss();
    onError(error);
  };

  const ready = listen(client, channel, { onMessage: receive, onHearing: onGap, onError }, closing.signal);
  // Its failure has gone to `onError`, so nobody has to wait for it.
  ready.catch(() => {});

  const bus: RedisBus = {
    ready,
    subscribe: (subscriber) => local.subscribe(subscriber),
    publish(event) {
      local.publish(event);
      if (unsent >= MAX_UNSENT) return onLoss(new Error('Redis is not taking events, so other nodes miss this one.'));
      unsent++;
      send({ from: node, event, stamp: stamps.get(event) })
        .catch(onLoss)
        .finally(() => unsent--);
    },
    close: () => closing.abort(new Error('The bus was closed.')),
  };
  gapListeners.set(bus, afterGap);
  return bus;
}
