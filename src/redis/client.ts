// The little that we need of node-redis and ioredis, and where the two differ.

/** A client of node-redis (connected) or ioredis. It stays yours to close. */
export interface RedisClient {
  get(key: string): Promise<unknown>;
  publish(channel: string, message: string): Promise<unknown>;
  duplicate(): unknown;
}

interface Subscriber {
  on(event: string, listener: (...args: never[]) => void): unknown;
  subscribe(channel: string, listener?: (message: string) => void): Promise<unknown>;
  connect(): Promise<unknown>;
  disconnect(): unknown;
  destroy?(): void;
}

type Expiring = (key: string, ms: number, value: string | Buffer) => Promise<unknown>;

export function checkClient(client: RedisClient): void {
  if (!(client && ('pSetEx' in client || 'psetex' in client)))
    throw new TypeError('Expected a node-redis or ioredis client.');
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

interface Listeners {
  onMessage(message: string): void;
  /** Runs each time the connection is up, the first time too. Messages before that were missed. */
  onHearing(): void;
  onError(error: unknown): void;
}

/** Listens on a connection of its own. Both libraries subscribe again after they reconnect. */
export function listen(
  client: RedisClient,
  channel: string,
  { onMessage, onHearing, onError }: Listeners,
): { ready: Promise<unknown>; close(): void } {
  if ('pSetEx' in client) {
    const subscriber = client.duplicate() as Subscriber;
    subscriber.on('error', onError);
    subscriber.on('ready', onHearing);
    const ready = subscriber.connect().then(() => subscriber.subscribe(channel, (message) => onMessage(message)));
    return { ready, close: () => (subscriber.destroy ?? subscriber.disconnect).call(subscriber) };
  }
  // The first subscribe must wait out an outage, whatever the user's client does with its own commands.
  const patient = { enableOfflineQueue: true, maxRetriesPerRequest: null, autoResubscribe: true };
  const subscriber = (client.duplicate as (options: object) => Subscriber).call(client, patient);
  subscriber.on('error', onError);
  subscriber.on('ready', onHearing);
  subscriber.on('message', (_channel: string, message: string) => onMessage(message));
  return { ready: subscriber.subscribe(channel), close: () => subscriber.disconnect() };
}
