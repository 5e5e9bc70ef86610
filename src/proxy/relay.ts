import type { CallToolResult } from '@modelcontextprotocol/server';
import { type Fields, isRecord } from '../base/intake.ts';
import { messageOf } from '../base/text.ts';
import { isSuccess } from '../delivery/protocol-result.ts';
import { APPS } from '../protocol/apps.ts';
import { REFRESH_ARGUMENT, REFRESH_META_KEY } from '../protocol/live.ts';
import { withoutClaimToHandle } from '../protocol/result-text.ts';
import { findHandle, SCENE_META_KEY } from '../protocol/view-protocol.ts';
import { QUIET_PAGE_START } from '../server/page.ts';
import type { Holder } from './holder.ts';
import {
  cancelledId,
  fieldsOf,
  type Id,
  INTERNAL_ERROR,
  isRequest,
  type Packet,
  packetOf,
  type Request,
  RICH_KEY,
  type Send,
} from './message.ts';
import { Peer } from './peer.ts';
import { OWN_TOOLS, type ToolChoice, Tools, withQuietPage } from './tools.ts';

export interface RelaySetting extends ToolChoice {
  over: number;
  toHost: Send;
  toServer: Send;
  holder: Promise<Holder>;
  report(error: unknown): void;
}

/** Passes messages between a host and a server as they are, but for the few that views need. */
export class Relay {
  readonly tools: Tools;
  readonly #setting: RelaySetting;
  readonly #server: Peer;
  /** The host's requests that went to our own server. */
  readonly #own = new Map<Id, Peer>();
  readonly #working = new Set<Promise<void>>();
  #handshake: Request | undefined;
  #lacksResources = false;

  constructor(setting: RelaySetting) {
    this.#setting = setting;
    this.#server = new Peer(setting.toServer, setting.toHost);
    this.tools = new Tools(this.#server, setting);
  }

  fromHost(packet: Packet): void {
    const { message } = packet;
    if (isRequest(message)) {
      this.#route(packet, message);
      return;
    }
    const id = cancelledId(message) as Id;
    const peer = this.#own.get(id) ?? this.#server;
    this.#own.delete(id);
    peer.forget(id);
    peer.send(packet);
  }

  fromServer(packet: Packet): void {
    const { method, params } = packet.message;
    if (method === 'notifications/tools/list_changed') this.tools.forget();
    if (method === 'notifications/resources/updated') {
      void this.#setting.holder.then((holder) => holder.notifyUpdated(String(params?.uri)));
    }
    this.#server.receive(packet);
  }

  /** Resolves once every answer that is being worked on has gone out. */
  async settled(): Promise<void> {
    await Promise.all(this.#working);
  }

  #route(packet: Packet, request: Request): void {
    const { method, params } = request;
    const uri = method === 'resources/read' ? String(params?.uri) : '';
    if (method === 'initialize' || method === 'server/discover') this.#greet(packet, request);
    else if (method === 'tools/list') this.#change(packet, (result) => this.#withOwnTools(result, request));
    else if (method === 'tools/call' && !OWN_TOOLS.includes(params?.name)) this.#call(packet, request);
    else if (method === 'tools/call') this.#toOwner(packet, request, fieldsOf(params?.arguments).handle);
    else if (uri.startsWith('vitrine://results/')) this.#toOwner(packet, request, uri.split('?')[0]);
    else if (uri.startsWith(QUIET_PAGE_START) || (this.#lacksResources && method.startsWith('resources/'))) {
      this.#toOwner(packet, request, undefined);
    } else this.#server.send(packet);
  }

  /** A host may not draw our page unless the server declares MCP Apps, nor read it unless the server has resources. */
  #greet(packet: Packet, request: Request): void {
    this.#change(packet, (result) => {
      const capabilities = fieldsOf(result.capabilities);
      if (request.method === 'initialize') this.#handshake = request;
      if (!capabilities.tools) return undefined;
      this.#lacksResources = !capabilities.resources;
      const resources = capabilities.resources ?? {};
      const extensions = { ...APPS.extensions, ...fieldsOf(capabilities.extensions) };
      return { ...result, capabilities: { ...capabilities, resources, extensions } };
    });
  }

  async #withOwnTools(result: Fields, request: Request): Promise<Fields | undefined> {
    if (!Array.isArray(result.tools)) return undefined;
    const theirs = this.tools.asListed(result.tools);
    if (result.nextCursor) return { ...result, tools: theirs };
    const { tools } = await (await this.#ownServer()).ask('tools/list', {}, request);
    const ours = (tools as Fields[]).map((tool) =>
      fieldsOf(tool._meta)['ui/resourceUri'] ? withQuietPage(tool) : tool,
    );
    return { ...result, tools: [...theirs, ...ours] };
  }

  #call(packet: Packet, given: Request): void {
    const [call, calledAt] = [withMarkInMeta(given), Date.now()];
    this.#change(call === given ? packet : packetOf(call), (result, answer) => {
      const { line } = answer;
      const mayBeHeld = isSuccess(result) && (line.length > this.#setting.over || line.includes(RICH_KEY));
      const plain = asPlain(result);
      if (!mayBeHeld && plain === result) return undefined;
      return this.tools.find(call.params?.name, call).then(async (tool) => {
        if (!this.tools.mayHold(tool)) return undefined;
        const held = mayBeHeld ? await this.#hold(answer, call, calledAt) : undefined;
        return held ?? (plain === result ? undefined : plain);
      });
    });
  }

  /** Nothing if the answer has nothing to hold, or if holding it fails. */
  async #hold(answer: Packet, call: Request, calledAt: number): Promise<Fields | undefined> {
    const { holder, report } = this.#setting;
    const isTrusted = this.tools.isTrusted(String(call.params?.name));
    try {
      return await (await holder).hold(answer, { call, handshake: this.#handshake, calledAt, isTrusted });
    } catch (error) {
      report(`The answer to tools/call went on unchanged. ${messageOf(error)}`);
      return undefined;
    }
  }

  /** Sends a request to the server. Its result goes on as it came, unless `change` gives another. */
  #change(
    packet: Packet,
    change: (result: Fields, answer: Packet) => Fields | undefined | Promise<Fields | undefined>,
  ): void {
    const { toHost, report } = this.#setting;
    this.#server.forward(packet, (answer) => {
      const finish = (result: Fields | undefined): void =>
        toHost(result ? packetOf({ ...answer.message, result }) : answer);
      const changed = answer.message.result ? change(answer.message.result, answer) : undefined;
      if (!(changed instanceof Promise)) return finish(changed);
      this.#track(changed.then(finish), (error) => {
        report(`The answer to ${packet.message.method} went on unchanged. ${messageOf(error)}`);
        toHost(answer);
      });
    });
  }

  /** A server that uses this library has handles of its own, behind tools of the same names. */
  #toOwner(packet: Packet, request: Request, handle: unknown): void {
    const { toHost, holder } = this.#setting;
    const route = async (): Promise<void> => {
      const isForeign =
        typeof handle === 'string' && !(await (await holder).has(findHandle(handle) ?? handle, request));
      if (isForeign && (await this.tools.find(OWN_TOOLS[0], request))) return this.#server.send(packet);
      const own = await this.#ownServer();
      this.#own.set(request.id, own);
      own.forward(packet, (answer) => {
        this.#own.delete(request.id);
        toHost(answer);
      });
    };
    this.#track(route(), (error) =>
      toHost(packetOf({ id: request.id, error: { code: INTERNAL_ERROR, message: messageOf(error) } })),
    );
  }

  async #ownServer(): Promise<Peer> {
    return (await this.#setting.holder).server(this.#handshake);
  }

  #track(work: Promise<void>, onFailure: (error: unknown) => void): void {
    const tracked = work.catch(onFailure).finally(() => this.#working.delete(tracked));
    this.#working.add(tracked);
  }
}

/** Another server's tool would refuse the argument by which a view marks a refresh. This library reads either place. */
function withMarkInMeta(call: Request): Request {
  const { [REFRESH_ARGUMENT]: mark, ...others } = fieldsOf(call.params?.arguments);
  if (mark === undefined) return call;
  const _meta = { ...fieldsOf(call.params?._meta), [REFRESH_META_KEY]: mark };
  return { ...call, params: { ...call.params, arguments: others, _meta } };
}

/** A result that passes must not look like one of ours to our page. It is the very same object unless it does. */
function asPlain(result: Fields): Fields {
  const { [SCENE_META_KEY]: scene, ..._meta } = fieldsOf(result._meta);
  const plain = scene === undefined ? result : { ...result, _meta };
  const hasBlocks = Array.isArray(plain.content) && plain.content.every(isRecord);
  return hasBlocks ? withoutClaimToHandle(plain as CallToolResult) : plain;
}
