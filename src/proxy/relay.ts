import type { Fields } from '../base/intake.ts';
import { messageOf } from '../base/text.ts';
import { APPS } from '../protocol/apps.ts';
import { findHandle, namesAnswer, VIEW_TOOL } from '../protocol/view-protocol.ts';
import { QUIET_PAGE_START } from '../server/page.ts';
import type { Holder } from './holder.ts';
import {
  answerWith,
  cancelledId,
  envelopeOf,
  fieldsOf,
  type Id,
  INTERNAL_ERROR,
  isRequest,
  type Packet,
  packetOf,
  type Request,
  readWhole,
  type Send,
} from './message.ts';
import { Peer } from './peer.ts';
import { isTooLarge, tooLargeText } from './too-large.ts';
import { ToolResults } from './tool-results.ts';
import { OWN_TOOLS, type ToolChoice, Tools } from './tools.ts';

export interface RelayOptions extends ToolChoice {
  over: number;
  toHost: Send;
  toServer: Send;
  holder: Promise<Holder>;
  report(error: unknown): void;
}

/** Passes messages between a host and a server as they are, but for the few that views need. */
export class Relay {
  readonly tools: Tools;
  readonly #setting: RelayOptions;
  readonly #server: Peer;
  readonly #results: ToolResults;
  /** The host's requests that went to our own server. */
  readonly #own = new Map<Id, Peer>();
  readonly #working = new Set<Promise<void>>();
  #handshake: Request | undefined;
  #lacksResources = false;

  constructor(setting: RelayOptions) {
    this.#setting = setting;
    this.#server = new Peer(setting.toServer, this.#toHost);
    this.tools = new Tools(this.#server, setting);
    this.#results = new ToolResults({
      ...setting,
      server: this.#server,
      tools: this.tools,
      toHost: this.#toHost,
      handshake: () => this.#handshake,
      track: (work, answer) => this.#track(work, (cause) => this.#passAfterFailure(answer, 'tools/call', cause)),
    });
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
    if (method === 'notifications/tasks') this.#results.tellOfTask(packet);
    else this.#server.receive(packet);
  }

  /** Resolves once every answer that is being worked on has gone out. */
  async settled(): Promise<void> {
    await Promise.all(this.#working);
  }

  /** Every message for the host passes here. One that would end the connection is not sent, and whoever waits is told. */
  readonly #toHost: Send = (packet) => {
    const { toHost, toServer, report } = this.#setting;
    const { id, method } = packet.message;
    if (!isTooLarge(packet)) return toHost(packet);
    const message = tooLargeText(method ? `The server's ${method}` : "The server's answer", packet);
    report(message);
    if (id != null) (method ? toServer : toHost)(packetOf({ id, error: { code: INTERNAL_ERROR, message } }));
  };

  #route(packet: Packet, request: Request): void {
    const { method, params } = request;
    const uri = method === 'resources/read' ? String(params?.uri) : '';
    if (method === 'initialize' || method === 'server/discover') this.#greet(packet, request);
    else if (method === 'tools/list') this.#change(packet, (result) => this.#withOwnTools(result, request));
    else if (method === 'tools/call' && !OWN_TOOLS.includes(params?.name)) this.#results.call(packet, request);
    else if (method === 'tools/call' && asksForNames(request)) this.#answerNames(request);
    else if (method === 'tools/call') this.#toOwner(packet, request, ownersHandle(fieldsOf(params?.arguments)));
    else if (method === 'tasks/result' || method === 'tasks/get') this.#results.askAboutTask(packet, request);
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
    // Ours go on the first page, since hosts and servers disagree on whether an empty cursor ends a list.
    const isFirst = request.params?.cursor == null;
    const theirs = this.tools.asListed(result.tools, isFirst && result.nextCursor == null);
    if (!isFirst) return { ...result, tools: theirs };
    const { tools } = await (await this.#ownServer()).ask('tools/list', {}, request);
    const ours = (tools as Fields[]).map((tool) =>
      fieldsOf(tool._meta)['ui/resourceUri'] ? this.tools.withQuietPage(tool) : tool,
    );
    return { ...result, tools: [...theirs, ...ours] };
  }

  /** Sends a request to the server. Its result goes on as it came, unless `change` gives another. */
  #change(packet: Packet, change: (result: Fields) => Fields | undefined | Promise<Fields | undefined>): void {
    this.#server.forward(packet, (answer) => {
      const changeOf = ({ message: { result } }: Packet): ReturnType<typeof change> => result && change(result);
      const finish = (result: Fields | undefined): void =>
        this.#toHost(result ? answerWith(answer.message, result) : answer);
      const changed = answer.isUnread ? readWhole(answer).then(changeOf) : changeOf(answer);
      if (!(changed instanceof Promise)) return finish(changed);
      this.#track(changed.then(finish), (error) => this.#passAfterFailure(answer, packet.message.method, error));
    });
  }

  #passAfterFailure(answer: Packet, method: string | undefined, error: unknown): void {
    this.#setting.report(`The answer to ${method} went on unchanged. ${messageOf(error)}`);
    this.#toHost(answer);
  }

  /** A server that uses this library has handles of its own, behind tools of the same names. */
  #toOwner(packet: Packet, request: Request, handle: unknown): void {
    const [{ holder }, toHost] = [this.#setting, this.#toHost];
    const route = async (): Promise<void> => {
      const isForeign =
        typeof handle === 'string' && !(await (await holder).has(findHandle(handle) ?? handle, request));
      if (isForeign && (await this.tools.hasOwnTools(request))) return this.#server.send(packet);
      const own = await this.#ownServer();
      this.#own.set(request.id, own);
      own.forward(packet, (answer) => {
        this.#own.delete(request.id);
        toHost(answer);
      });
    };
    this.#track(route(), (error) => this.#refuse(request, error));
  }

  /** Our own server could not say which tools there are, since it has only ours. */
  #answerNames(request: Request): void {
    const hostsName = String(fieldsOf(request.params?.arguments).handle);
    const answering = this.tools.namesWithView(hostsName, request).then((names) => {
      const content = [{ type: 'text', text: namesAnswer(hostsName, names) }];
      const result = { content, ...(envelopeOf(request) && { resultType: 'complete' }) };
      this.#toHost(packetOf({ id: request.id, result }));
    });
    this.#track(answering, (error) => this.#refuse(request, error));
  }

  #refuse({ id }: Request, error: unknown): void {
    this.#toHost(packetOf({ id, error: { code: INTERNAL_ERROR, message: messageOf(error) } }));
  }

  async #ownServer(): Promise<Peer> {
    return (await this.#setting.holder).server(this.#handshake);
  }

  #track(work: Promise<void>, onFailure: (error: unknown) => void): void {
    const tracked = work.catch(onFailure).finally(() => this.#working.delete(tracked));
    this.#working.add(tracked);
  }
}

function asksForNames({ params }: Request): boolean {
  return params?.name === VIEW_TOOL && fieldsOf(params.arguments).ask === 'names';
}

/** The handle that says whose question this is. With SQL, it may only be in `tables`, which some hosts send as JSON text. */
function ownersHandle({ handle, tables }: Fields): unknown {
  return handle || (tables ? /\b[\da-f]{32}\b/.exec(JSON.stringify(tables))?.[0] : undefined);
}
