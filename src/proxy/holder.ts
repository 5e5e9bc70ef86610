// Holds another server's large results and answers questions about them, with a `Vitrine` inside the proxy's process.
import { resolve } from 'node:path';
import {
  type ContentBlock,
  InMemoryTransport,
  type JSONRPCMessage,
  McpServer,
  type ServerContext,
  type TextContent,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import envPaths from 'env-paths';
import type { Fields } from '../base/intake.ts';
import { ownCopy } from '../base/own-copy.ts';
import { parseSkillContent } from '../content/parse.ts';
import { richResult } from '../delivery/sending/rich-result.ts';
import { Updates } from '../delivery/viewing/updates.ts';
import { duckdbEngine } from '../duckdb/index.ts';
import { diskStore } from '../node/disk-store.ts';
import type { Position } from '../protocol/live.ts';
import { attacher } from '../server/attach.ts';
import { Core } from '../server/core.ts';
import { addHeldAccess } from '../server/held-access.ts';
import { Page, QUIET_PAGE_START } from '../server/page.ts';
import { drawsViews, refreshMarkOf, type ToolDelivery, withToolName } from '../server/rich-tool.ts';
import { readSkill } from '../skills/read-skill.ts';
import { ResultGoneError } from '../store/held-results.ts';
import { restoreNumbers } from './exact-numbers.ts';
import { WrittenJson, whileHeapHasRoom } from './long-message.ts';
import { envelopeOf, fieldsOf, type Message, packetOf, plainParams, type Request } from './message.ts';
import { Peer } from './peer.ts';
import { restoreImage } from './skill-results.ts';
import { hostName, type SmallTables, smallTablesIn } from './small-tables.ts';
import { asUntrusted } from './untrusted.ts';
import { type Holding, type Reading, startOf, whatToHold } from './what-to-hold.ts';

export interface HolderOptions {
  over: number;
  locale?: string | undefined;
  /** A folder, or `memory`. */
  store?: string | undefined;
  /** Whether the model may ask in SQL, where DuckDB is installed. Default: true. */
  sql?: boolean | undefined;
}

/** The call that a result answers. */
export interface Calling {
  call: Request;
  handshake: Request | undefined;
  calledAt: number;
  /** Whether `--trust` names its tool. */
  isTrusted: boolean;
}

/** What becomes of a result. Unless `held` goes in its place it passes, with `notes` after its blocks. */
export interface Outcome {
  held?: Fields;
  notes: TextContent[];
  /** For a result that passes and has a table. */
  withHandle?(passing: Fields): Fields;
}

/** The library's own half of the proxy: it holds results, and serves the tools and the page that reach them. */
export class Holder {
  readonly #reading: Omit<Reading, 'signal'>;
  readonly #core: Core;
  readonly #delivery: ToolDelivery;
  #server: Promise<Peer> | undefined;

  constructor(
    {
      over,
      locale,
      sql = true,
      store = resolve(envPaths('mcp-vitrine', { suffix: '' }).cache, 'results'),
    }: HolderOptions,
    report: (error: unknown) => void,
  ) {
    const core = new Core({
      onError: report,
      sql: sql ? duckdbEngine() : undefined,
      ...(store !== 'memory' && { store: diskStore(store) }),
    });
    const updates = new Updates(core.changes.bus, (uri) => core.resources.catalog.keyOf(uri));
    this.#reading = { over, locale };
    this.#core = core;
    this.#delivery = {
      held: core.held,
      sql: core.sql,
      renderChart: undefined,
      report: core.report,
      updates,
      page: core.page,
    };
    new Page(core.resources.catalog, QUIET_PAGE_START).serve(locale);
    for (const tool of addHeldAccess(core.resources, this.#delivery, core.tools)) core.tools.set(tool.name, tool);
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

  /** Rejects if the result cannot be held. */
  async hold(result: Fields, calling: Calling): Promise<Outcome> {
    const { content: given = [], structuredContent, ...rest } = result;
    const [content, structured] = [given as ContentBlock[], asWritten(structuredContent)];
    const { holding, notes } = await whileHeapHasRoom((signal) =>
      whatToHold(content, structured, { ...this.#reading, signal }),
    );
    // The log of a failed build is searched like any other. Any other error is a message, and has to be read.
    if (rest.isError && !holding?.hasLog) return { notes: [] };
    if (holding) return { held: await this.#deliver(holding, rest, calling), notes };
    const tables = await smallTablesIn(content, structured, this.#reading);
    if (!tables) return { notes };
    const handle = await this.#holdToo(tables, calling);
    return {
      notes,
      withHandle: (passing) => tables.withHandle(passing, handle, hostName(calling.call, calling.handshake)),
    };
  }

  async #holdToo({ shape, words }: SmallTables, { call, calledAt }: Calling): Promise<string> {
    const { held, kinds } = this.#core;
    const ctx = contextOf(call);
    const mark = refreshMarkOf(ctx);
    const facts = { type: 'result', madeAt: calledAt, ...(words && { message: ownCopy(words) }) } as const;
    return held.holdOrReject(await held.make(facts, parseSkillContent(kinds, shape), ctx, mark), mark);
  }

  async #deliver(holding: Holding, rest: Fields, { call, handshake, calledAt, isTrusted }: Calling): Promise<Fields> {
    const { kinds } = this.#core;
    const modelHasImage = holding.isToolsOwn && restoreImage(holding.skill, holding.kept);
    const whole = readSkill(holding.skill, kinds);
    const keepsStart = !whole.rich && !holding.isToolsOwn && holding.original !== '';
    const read = keepsStart ? readSkill(startOf(holding.original, whole.omissions[0]?.cause), kinds) : whole;
    const skill = {
      ...(isTrusted ? read : asUntrusted(read, String(call.params?.name))),
      original: holding.original,
      files: holding.files,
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
        mustHold: true,
        outputSchema: undefined,
        mark: refreshMarkOf(ctx),
        drawsViews: modelHasImage || drawsViews(ctx, fieldsOf(handshake?.params?.capabilities)),
      },
    );
    return withToolName(reply, String(call.params?.name));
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

function asWritten(structured: unknown): WrittenJson | undefined {
  if (structured == null || structured instanceof WrittenJson) return structured ?? undefined;
  return new WrittenJson(Buffer.from(restoreNumbers(JSON.stringify(structured))));
}

/** As much of the SDK's context as holding a result reads. Over stdio there is no user to tell from another. */
function contextOf(request: Request): ServerContext {
  return { mcpReq: { _meta: request.params?._meta, envelope: envelopeOf(request) } } as ServerContext;
}
