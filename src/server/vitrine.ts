// `Vitrine`, the object that an author registers everything on. The work is done by its `Core`.
import type { McpServer, ServerContext, ServerEventBus } from '@modelcontextprotocol/server';
import type { DataSource } from '../data/connector.ts';
import { type HeldResult, heldResult } from '../delivery/answering/held-reader.ts';
import { findHandle } from '../protocol/view-protocol.ts';
import { type ResourceBuilder, resourceBuilder, type TemplateBuilder, templateBuilder } from '../resources/builders.ts';
import type { Read, Registration, TemplateReadRequest } from '../resources/definition.ts';
import { CompiledTemplate, type VarNames } from '../template/uri-template.ts';
import { attacher } from './attach.ts';
import { Core, cores, type VitrineOptions } from './core.ts';
import { addKind, type KindConstructor, type KindDefinition } from './own-kinds.ts';
import { addSource, type Source } from './source.ts';
import type { ToolConfig, ToolHandler, ToolSchema } from './tool.ts';

/** Holds every resource, template and rich tool. Make one for the process, and attach it to each server. */
export class Vitrine {
  /** Give this to `createMcpHandler`, so that HTTP clients hear of changes. */
  readonly bus: ServerEventBus;
  readonly #core: Core;
  readonly #attach: (server: McpServer) => void;

  constructor(options: VitrineOptions = {}) {
    this.#core = new Core(options);
    this.#attach = attacher(this.#core);
    this.bus = this.#core.changes.bus;
    cores.set(this, this.#core);
  }

  /** Starts a static resource. Nothing is registered until `add()`. */
  resource(uri: string, name: string, description: string, read: Read): ResourceBuilder {
    return resourceBuilder(this.#core.resources.catalog, { uri, description: { name, description }, read });
  }

  /** Starts an RFC 6570 template, and throws at once if it is malformed. Nothing is registered until `add()`. */
  template<Template extends string>(
    uriTemplate: Template,
    name: string,
    description: string,
    read: Read<TemplateReadRequest<VarNames<Template>>>,
  ): TemplateBuilder<VarNames<Template>> {
    const template = new CompiledTemplate(uriTemplate);
    return templateBuilder(this.#core.resources.catalog, { template, description: { name, description }, read });
  }

  /** As the SDK's, but the callback may also return a `RichContent` or a skill result. */
  registerTool<Input extends ToolSchema | undefined = undefined, Output extends ToolSchema = ToolSchema>(
    name: string,
    config: ToolConfig<Input, Output>,
    callback: ToolHandler<Input>,
  ): Registration {
    return this.#core.addTool(name, config, callback);
  }

  /** Names a database, whose tables then stay in it. Give it the same name on every node and after a restart. */
  source(name: string, source: DataSource): Source {
    return addSource(this.#core.sources, name, source);
  }

  /** Adds a kind of your own, and gives its constructor. Register it on every node and after a restart. */
  // biome-ignore lint/suspicious/noExplicitAny: a JSON Schema gives no types.
  kind<Input = any, Output = Input>(name: string, definition: KindDefinition<Input, Output>): KindConstructor<Input> {
    return addKind(this.#core, name, definition as KindDefinition);
  }

  /**
   * Opens a held result for one of your own tools, by its handle or URI. Rejects if it has expired, or belongs to
   * another user than the one behind `ctx`.
   */
  async result(handle: string, ctx: ServerContext): Promise<HeldResult> {
    if (typeof handle !== 'string' || !ctx?.mcpReq) throw new TypeError("result takes a handle, and the tool's ctx.");
    return heldResult(this.#core, findHandle(handle) ?? handle, ctx);
  }

  /** Serves everything on `server`, beside what is registered on it directly. Call it before the server connects. */
  attach<Server extends McpServer>(server: Server): Server {
    this.#attach(server);
    return server;
  }

  /** Tells the subscribers of `uri` that it has changed. */
  notifyUpdated(uri: string | URL): void {
    this.#core.changes.publish({ kind: 'resource_updated', uri: String(uri) });
  }

  /** Tells clients that what a `withList` gives has changed. `add()` and `remove()` do so themselves. */
  notifyListChanged(): void {
    this.#core.changes.listChanged();
  }
}
