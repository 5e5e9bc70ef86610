// The little that we need of node-redis and ioredis, and where the two differ.

/** A client of node-redis (connected) or ioredis, for one server, a cluster or sentinels, or a pool. It stays yours to close. */
export interface RedisClient {
  get(key: string): Promise<unknown>;
  publish(channel: string, message: string): Promise<unknown>;
  duplicate?(): unknown;
}

type Expiring = (key: string, ms: number, value: string | Buffer) => Promise<unknown>;

export function checkClient(client: RedisClient): void {
  const has = (method: string): boolean => method in Object(client);
  if (has('then')) throw new TypeError('Expected a Redis client, but got a promise. Await it first.');
  if (!has('pSetEx') && !has('psetex')) throw new TypeError('Expected a node-redis or ioredis client.');
  if (has('pSetEx') && !has('on') && !has('withTypeMapping'))
    throw new TypeError('What legacy() gives takes callbacks and not promises. Pass the client that it was made from.');
}

export function checkListening(client: RedisClient): void {
  if ('duplicate' in client || 'execute' in client) return;
  throw new TypeError(
    'redisBus listens on a connection of its own, which this client cannot make. ' +
      'Give it the sentinel itself, and not a client that it lent. A sentinel of node-redis 5 needs an upgrade to the latest.',
  );
}

export function setExpiring(client: RedisClient, key: string, ms: number, value: string | Buffer): Promise<unknown> {
  const { pSetEx, psetex } = client as { pSetEx?: Expiring; psetex?: Expiring };
  return ((pSetEx ?? psetex) as Expiring).call(client, key, ms, value);
}

/** The byte with which Redis's protocol starts a string, by which node-redis names that type. */
const BLOB_STRING = 36;

interface BytesClient {
  /** ioredis */
  getBuffer?(key: string): Promise<unknown>;
  /** node-redis 5 and later */
  withTypeMapping?(mapping: object): Pick<RedisClient, 'get'>;
  /** node-redis 4 */
  commandOptions?(options: object): unknown;
  get(...args: unknown[]): Promise<unknown>;
}

/** A `get` that gives a `Buffer` or `null`. Nothing for a client that only gives text, as node-redis 4's cluster does. */
export function bytesGetter(given: RedisClient): RedisClient['get'] | undefined {
  const client = given as BytesClient;
  const { getBuffer, withTypeMapping, commandOptions } = client;
  if (getBuffer) return (key) => getBuffer.call(client, key);
  if (withTypeMapping) return (key) => withTypeMapping.call(client, { [BLOB_STRING]: Buffer }).get(key);
  return commandOptions && ((key) => client.get(commandOptions({ returnBuffers: true }), key));
}

export async function hasKey(client: RedisClient, key: string): Promise<boolean> {
  const { exists = client.get } = client as { exists?: RedisClient['get'] };
  return Boolean(await exists.call(client, key));
}

/** A connection of our own, which is not yet open. */
export interface Subscriber {
  /** Connects first. */
  subscribe(channel: string, onMessage: (message: string) => void): Promise<unknown>;
  /** Calls back at anything that may have cost a message. */
  onTrouble(listener: (cause: unknown) => void): void;
  ping(): Promise<unknown>;
  close(): Promise<unknown>;
}

/** What we use of the libraries' clients for listening. Each sort has only some of it. */
interface Listening {
  duplicate(options?: object): Listening;
  on<Args extends unknown[]>(event: string, listener: (...args: Args) => void): Listening;
  connect(): Promise<unknown>;
  subscribe(channel: string, listener?: (message: string) => void): Promise<unknown>;
  ping(): Promise<unknown>;
  disconnect(): unknown;
  /** node-redis */
  isReady: boolean;
  /** node-redis 5 and later */
  destroy?(): unknown;
  /** node-redis's pool */
  execute<Value>(work: (client: Listening) => Value): Promise<Value>;
  /** node-redis's cluster */
  getRandomNode(): unknown;
  nodeClient(node: unknown): Promise<Listening>;
  /** ioredis's cluster */
  nodes(): Listening[];
}

export function isCluster(client: RedisClient): boolean {
  return 'nodeClient' in client || 'nodes' in client;
}

/** Has the settings of `client`. Every node of a cluster hears every channel, so there it is to one of them. */
export function subscriberOf(client: RedisClient): Promise<Subscriber> {
  const subscriber = 'pSetEx' in client ? nodeRedisSubscriber : ioredisSubscriber;
  return subscriber(client as RedisClient & Listening);
}

async function nodeRedisSubscriber(client: RedisClient & Listening): Promise<Subscriber> {
  const source: Listening = isCluster(client) ? await client.nodeClient(client.getRandomNode()) : client;
  const own =
    typeof source.duplicate === 'function' ? source.duplicate() : await source.execute((lent) => lent.duplicate());
  return {
    subscribe: (channel, onMessage) =>
      own.connect().then(() => own.subscribe(channel, (message) => onMessage(message))),
    onTrouble(listener) {
      let masters = 0;
      own.on('error', listener).on('topology-change', ({ type }: { type: string }) => {
        // A sentinel's client reports its first master as a change too.
        if (type === 'MASTER_CHANGE' && ++masters > 1) listener(new Error('Redis has a new master.'));
      });
    },
    ping: () => own.ping(),
    async close() {
      // Before version 6, a socket that is still being opened outlives its client, so that is waited for.
      if (!own.isReady)
        await new Promise((resolve) => own.on('connect', resolve).on('ready', resolve).on('error', resolve));
      return (own.destroy ?? own.disconnect).call(own);
    },
  };
}

async function ioredisSubscriber(client: RedisClient & Listening): Promise<Subscriber> {
  const source = isCluster(client) ? await anyNodeOf(client) : client;
  // The subscribe must wait out an outage, whatever the user's client does with its own commands.
  const own: Listening = source.duplicate({ lazyConnect: true, enableOfflineQueue: true, maxRetriesPerRequest: null });
  return {
    subscribe: (channel, onMessage) =>
      own.on('message', (_channel: string, message: string) => onMessage(message)).subscribe(channel),
    onTrouble(listener) {
      own
        .on('error', listener)
        .on('ready', () => own.on('close', () => listener(new Error('Redis closed the connection.'))));
    },
    ping: () => own.ping(),
    close: async () => own.disconnect(),
  };
}

async function anyNodeOf(cluster: Listening): Promise<Listening> {
  // A cluster's client knows its nodes only once it has connected, which may wait for its first command.
  await cluster.ping();
  const nodes = cluster.nodes();
  return nodes[Math.floor(Math.random() * nodes.length)] as Listening;
}
