// Passes the bus's announcements on to one connected client.
import type { ServerEvent, ServerEventBus } from '@modelcontextprotocol/server';
import { MIB } from '../base/limits.ts';
import type { Catalog } from '../resources/catalog.ts';
import { INVALID_PARAMS, WireError } from '../resources/errors.ts';

const MAX_SUBSCRIBED_LENGTH = 2 * MIB;

interface Closable {
  onclose?: (() => void) | undefined;
}

/** What the low-level servers of both SDKs have in common. */
export interface Peer {
  connect(transport: never): Promise<void>;
  getClientCapabilities(): object | undefined;
  getNegotiatedProtocolVersion?(): string | undefined;
  sendResourceUpdated(params: { uri: string }): Promise<void>;
  sendResourceListChanged(): Promise<void>;
}

/** One attached server. While it has a lasting connection, it passes the bus's events on to its client. */
export class Connection {
  readonly #peer: Peer;
  readonly #bus: ServerEventBus;
  readonly #catalog: Catalog;
  /** By key, each URI as the client spelt it. */
  #subscribed: Map<string, string> | undefined;
  #subscribedLength = 0;
  #leave: (() => void) | undefined;
  /** Runs once, when the server first connects. */
  onFirstConnect: (() => void) | undefined;
  /** Runs when the server connects, and while it lasts, whenever the tools change. */
  onToolsChanged: (() => void) | undefined;

  /** `isLasting` tells at connect whether a transport outlives a request. If it cannot, call `join` later. */
  constructor(peer: Peer, bus: ServerEventBus, catalog: Catalog, isLasting: (transport: object) => boolean) {
    this.#peer = peer;
    this.#bus = bus;
    this.#catalog = catalog;
    // The SDKs have no event for connecting, and `onclose` on the server is the author's to set.
    const connect = peer.connect;
    peer.connect = (transport: Closable) => {
      this.onFirstConnect?.();
      this.onFirstConnect = undefined;
      this.onToolsChanged?.();
      const { onclose } = transport;
      transport.onclose = () => {
        this.#close();
        onclose?.();
      };
      if (isLasting(transport)) this.join();
      return connect.call(peer, transport as never);
    };
  }

  get lasting(): boolean {
    return this.#leave !== undefined;
  }

  join(): void {
    this.#leave ??= this.#bus.subscribe((event) => {
      // The client may be gone before its transport says so, and then there is nobody to tell.
      this.#forward(event)?.catch(() => {});
    });
  }

  subscribe(uri: string): void {
    this.unsubscribe(uri);
    if (this.#subscribedLength + uri.length > MAX_SUBSCRIBED_LENGTH) {
      throw new WireError(INVALID_PARAMS, 'This connection has reached the limit of 2 MiB of subscribed URIs.');
    }
    this.#subscribed = (this.#subscribed ?? new Map()).set(this.#catalog.keyOf(uri), uri);
    this.#subscribedLength += uri.length;
  }

  unsubscribe(uri: string): void {
    const key = this.#catalog.keyOf(uri);
    this.#subscribedLength -= this.#subscribed?.get(key)?.length ?? 0;
    this.#subscribed?.delete(key);
  }

  #forward(event: ServerEvent): Promise<void> | undefined {
    const peer = this.#peer;
    // From 2026-07-28 the SDK's stdio entry keeps the subscriptions, and drops what nobody asked for.
    const filtered = (peer.getNegotiatedProtocolVersion?.() ?? '') >= '2026-07-28';
    if (event.kind === 'tools_list_changed') this.onToolsChanged?.();
    if (event.kind === 'resources_list_changed' && (filtered || peer.getClientCapabilities())) {
      return peer.sendResourceListChanged();
    }
    if (event.kind !== 'resource_updated') return undefined;
    const uri = filtered ? event.uri : this.#subscribed?.get(this.#catalog.keyOf(event.uri));
    return uri === undefined ? undefined : peer.sendResourceUpdated({ uri });
  }

  #close(): void {
    this.#leave?.();
    this.#leave = undefined;
    this.#subscribed = undefined;
    this.#subscribedLength = 0;
  }
}
