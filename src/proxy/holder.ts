import { resolve } from 'node:path';
import {
  type ContentBlock,
  InMemoryTransport,
  type JSONRPCMessage,
  McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import envPaths from 'env-paths';
import type { Fields } from '../base/intake.ts';
import { richResult } from '../delivery/rich-result.ts';
import { Updates } from '../delivery/updates.ts';
import { diskStore } from '../node/disk-store.ts';
import type { Position } from '../protocol/live.ts';
import { SCENE_META_KEY, type Scene } from '../protocol/view-protocol.ts';
import { attacher } from '../server/attach.ts';
import { Core } from '../server/core.ts';
import { addHeldAccess } from '../server/held-access.ts';
import { Page, QUIET_PAGE_START } from '../server/page.ts';
import { refreshMarkOf } from '../server/refresh-mark.ts';
import { drawsViews, type ToolDelivery } from '../server/rich-tool.ts';
import { readSkill } from '../skills/read-skill.ts';
import { ResultGoneError } from '../store/held-results.ts';
import { restoreNumbers } from './exact-numbers.ts';
import { envelopeOf, fieldsOf, type Message, type Packet, packetOf, plainParams, type Request } from './message.ts';
import { Peer } from './peer.ts';
import { asUntrusted } from './untrusted.ts';
import { whatToHold } from './what-to-hold.ts';

export interface HolderOptions {
  over: number;
  /** A folder, or `memory`. */
  store?: string | undefined;
}

/** The call that a result answers. */
export interface Calling {
  call: Request;
  handshake: Request | undefined;
  calledAt: number;
  /** Whether `--trust` names its tool. */
  isTrusted: boolean;
}

/** The library's own half of the proxy: it holds results, and serves the tools and the page that reach them. */
export class Holder {
  readonly #over: number;
  readonly #core: Core;
  readonly #delivery: ToolDelivery;
  #server: Promise<Peer> | undefined;

  constructor(
    { over, store = resolve(envPaths('mcp-vitrine', { suffix: '' }).cache, 'results') }: HolderOptions,
    report: (error: unknown) => void,
  ) {
    const core = new Core({ onError: report, ...(store !== 'memory' && { store: diskStore(store) }) });
    const updates = new Updates(core.changes.bus, (uri) => core.resources.catalog.keyOf(uri));
    this.#over = over;
    this.#core = core;
    this.#delivery = { held: core.held, renderChart: undefined, report: core.report, updates, page: core.page };
    new Page(core.resources.catalog, QUIET_PAGE_START).serve();
    for (const tool of addHeldAccess(core.resources, this.#delivery)) core.tools.set(tool.name, tool);
  }

  /** A real server of the SDK, so that its answers suit either era. It repeats the host's handshake, if there was one. */
  server(handshake: Request | undefined): Promise<Peer> {
    this.#server ??= this.#serve(handshake);
    return this.#server;
  }

  async has(handle: string, request: Request): Promise<boolean> {
    return this.#core.held.open(handle, contextOf(request)).then(
      () => true,
      (error: unknown) => !(error instanceof ResultGoneError),
    );
  }

  /** The result to send in place of the server's, or nothing if that is to pass. Rejects if it cannot be held. */
  async hold({ message }: Packet, { call, handshake, calledAt, isTrusted }: Calling): Promise<Fields | undefined> {
    const { content = [], structuredContent, ...rest } = fieldsOf(message.result);
    const json = structuredContent == null ? undefined : restoreNumbers(JSON.stringify(structuredContent));
    const holding = whatToHold(content as ContentBlock[], json, this.#over);
    if (!holding) return undefined;

    const read = readSkill(holding.skill, this.#core.kinds);
    const skill = {
      ...(isTrusted ? read : asUntrusted(read, String(call.params?.name))),
      original: holding.original,
      caption: holding.caption,
    };
    if (!skill.rich) throw skill.omissions[0]?.cause;
    const ctx = contextOf(call);
    const before: Position = { ...this.#delivery.updates.now(), at: calledAt };
    const reply = await richResult(
      skill,
      skill.rich,
      { ...rest, content: holding.kept },
      {
        ...this.#delivery,
        ctx,
        before,
        outputSchema: undefined,
        mark: refreshMarkOf(ctx),
        drawsViews: drawsViews(ctx, fieldsOf(handshake?.params?.capabilities)),
      },
    );
    if (!(reply._meta?.[SCENE_META_KEY] as Scene | undefined)?.handle) throw new Error('The store did not take it.');
    return reply;
  }

  notifyUpdated(uri: string): void {
    this.#core.changes.publish({ kind: 'resource_updated', uri });
  }

  async #serve(handshake: Request | undefined): Promise<Peer> {
    const [near, far] = InMemoryTransport.createLinkedPair();
    const attach = attacher(this.#core);
    serveStdio(
      () => {
        const server = new McpServer({ name: 'mcp-vitrine', version: '1' });
        attach(server);
        return server;
      },
      { transport: far },
    );
    // Its notifications are not the host's concern.
    const peer = new Peer(
      ({ message }) => void near.send({ ...message, params: plainParams(message) } as JSONRPCMessage),
      () => {},
    );
    near.onmessage = (message) => peer.receive(packetOf(message as Message));
    await near.start();
    if (handshake) {
      await peer.ask('initialize', fieldsOf(handshake.params), handshake);
      peer.send(packetOf({ method: 'notifications/initialized' }));
    }
    return peer;
  }
}

/** As much of the SDK's context as holding a result reads. Over stdio there is no user to tell from another. */
function contextOf(request: Request): ServerContext {
  return { mcpReq: { _meta: request.params?._meta, envelope: envelopeOf(request) } } as ServerContext;
}
