// A bus that carries change notifications between nodes, over one channel of Redis.
import { InMemoryServerEventBus, type ServerEvent, type ServerEventBus } from '@modelcontextprotocol/server';
import { checkOptions, FUNCTION, STRING } from '../base/options.ts';
import { gapListeners, type Stamp, stamps } from '../delivery/viewing/updates.ts';
import { checkClient, listen, type RedisClient } from './client.ts';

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

/** Carries change notifications between nodes. A node hears its own events even while Redis is down. */
export function redisBus(client: RedisClient, options: RedisBusOptions = {}): RedisBus {
  checkClient(client);
  checkOptions('options of redisBus', options, { channel: STRING, onError: FUNCTION });
  const { channel = 'vitrine:events', onError = (error) => console.error('mcp-vitrine:', error) } = options;
  const local = new InMemoryServerEventBus(onError);
  const node = crypto.randomUUID();
  let unsent = 0;
  let closed = false;

  const receive = (message: string): void => {
    try {
      const { from, event, stamp } = JSON.parse(message) as { from: string; event: ServerEvent; stamp?: Stamp };
      const valid = event.kind === 'resource_updated' ? typeof event.uri === 'string' : event.kind.endsWith('_changed');
      if (typeof stamp?.[0] === 'string' && Number.isFinite(stamp[1])) stamps.set(event, stamp);
      if (valid && from !== node) local.publish(event);
    } catch (cause) {
      onError(new Error(`A message on ${channel} is not an event.`, { cause }));
    }
  };
  const afterGap = new Set<() => void>();
  const onHearing = (): void => {
    for (const tell of afterGap) tell();
  };
  const listener = listen(client, channel, { onMessage: receive, onHearing, onError });
  const ready = listener.ready.then(() => {});
  ready.catch((error: unknown) => closed || onError(error));

  const bus: RedisBus = {
    ready,
    subscribe: (subscriber) => local.subscribe(subscriber),
    publish(event) {
      local.publish(event);
      if (unsent >= MAX_UNSENT) return onError(new Error('Redis is not taking events, so other nodes miss this one.'));
      unsent++;
      client
        .publish(channel, JSON.stringify({ from: node, event, stamp: stamps.get(event) }))
        .catch(onError)
        .finally(() => unsent--);
    },
    close() {
      if (!closed) listener.close();
      closed = true;
    },
  };
  gapListeners.set(bus, afterGap);
  return bus;
}
