// Puts together what a `Vitrine` is made of: its resources, tools, kinds, held results and page.
import { InMemoryServerEventBus, type ServerEventBus } from '@modelcontextprotocol/server';
import {
  BOOLEAN,
  checkOptions,
  FUNCTION,
  type OptionTypes,
  STRING,
  wholeNumber,
  withMethods,
} from '../base/options.ts';
import type { Kind } from '../content/kind.ts';
import type { Connector } from '../data/connector.ts';
import { type AskSql, type SqlEngine, sqlEngines } from '../data/sql-engine.ts';
import type { ChartRenderer } from '../delivery/sending/model-images.ts';
import { Updates } from '../delivery/viewing/updates.ts';
import { drawnBy } from '../protocol/apps.ts';
import { Catalog } from '../resources/catalog.ts';
import type { Registration } from '../resources/definition.ts';
import { type ResourceOptions, ResourceService } from '../resources/service.ts';
import { builtInKinds } from '../rich-content/built-in-kinds.ts';
import { type HeldResultOptions, HeldResults } from '../store/held-results.ts';
import { Changes } from './changes.ts';
import { addHeldAccess } from './held-access.ts';
import { PAGE_START, Page } from './page.ts';
import { resourceTools } from './resource-tools.ts';
import { checkToolConfig, richTool } from './rich-tool.ts';
import type { Tool } from './tool.ts';

export interface VitrineOptions extends HeldResultOptions, ResourceOptions {
  /** Carries change notifications. Default: this process's memory. */
  bus?: ServerEventBus;
  /**
   * Gets errors from `read`, sources, the store and the bus, and why part of a result was left out. Default:
   * `console.error`.
   */
  onError?: (error: unknown, where: { uri?: string | undefined }) => void;
  /** Hides the text of errors from `read` from clients. */
  maskErrors?: boolean;
  /** Adds tools that list and read resources, for clients whose models cannot. */
  resourceTools?: boolean;
  /** Draws charts as images for clients without MCP Apps. See `mcp-vitrine/png`. */
  renderChart?: ChartRenderer;
  /** Lets the model question held results in SQL. See `mcp-vitrine/duckdb`. */
  sql?: SqlEngine | undefined;
}

const OPTIONS: OptionTypes<VitrineOptions> = {
  timeZone: STRING,
  store: withMethods('get', 'put'),
  resultTtlMs: wholeNumber(1),
  principal: FUNCTION,
  bus: withMethods('publish', 'subscribe'),
  renderChart: FUNCTION,
  sql: { expected: 'what duckdbEngine() gives', accepts: (value) => sqlEngines.has(value as SqlEngine) },
  onError: FUNCTION,
  maskErrors: BOOLEAN,
  resourceTools: BOOLEAN,
  maxReadBytes: wholeNumber(1),
  pageSize: wholeNumber(1),
};

/** The state behind a `Vitrine`, which the adapter for each SDK serves. */
export class Core {
  readonly changes: Changes;
  readonly resources: ResourceService;
  readonly tools: Map<string, Tool> = new Map();
  readonly sources: Map<string, Connector> = new Map();
  readonly kinds: Map<string, Kind> = new Map(builtInKinds);
  readonly page: Page;
  readonly report: (error: unknown, uri?: string) => void;
  readonly held: HeldResults;
  readonly sql: AskSql | undefined;
  readonly #renderChart: ChartRenderer | undefined;
  #heldTools: Tool[] | undefined;
  #updates: Updates | undefined;

  constructor(options: VitrineOptions) {
    checkOptions('options of Vitrine', options, OPTIONS);
    const { onError = (error) => console.error('mcp-vitrine:', error) } = options;
    this.report = (error, uri) => {
      // A logger that fails must not change the client's answer, or end the process.
      (async () => onError(error, { uri }))().catch(() => {});
    };
    this.changes = new Changes(options.bus ?? new InMemoryServerEventBus(this.report), this.report);
    const catalog = new Catalog(() => this.changes.listChanged());
    this.resources = new ResourceService(catalog, options, { mask: options.maskErrors === true, report: this.report });
    this.held = new HeldResults(options, this, this.kinds);
    this.sql = options.sql && sqlEngines.get(options.sql);
    this.page = new Page(catalog, PAGE_START, (from) => this.#followPage(from));
    this.#renderChart = options.renderChart;
    if (options.resourceTools) this.#add(resourceTools(this.resources));
  }

  addTool(name: string, config: Tool['config'], handler: (...args: never[]) => unknown): Registration {
    if (typeof handler !== 'function') throw new TypeError(`The tool ${name} needs a config and then a callback.`);
    checkToolConfig(name, config);
    this.#updates ??= new Updates(this.changes.bus, (uri) => this.resources.catalog.keyOf(uri));
    const { held, sql, report, page } = this;
    const delivery = { held, sql, report, page, renderChart: this.#renderChart, updates: this.#updates };
    const tool = richTool(name, config, handler, delivery);
    this.#add([tool]);
    // A server with resources alone shows nothing of the viewer.
    if (!this.#heldTools) {
      page.serve();
      this.#heldTools = addHeldAccess(this.resources, delivery, this.tools);
    }
    // Added again each time, so that the author's tools are listed first.
    for (const each of this.#heldTools) if (this.tools.get(each.name) === each) this.tools.delete(each.name);
    this.#add(this.#heldTools);
    this.#toolsChanged();
    return {
      remove: () => {
        if (this.tools.get(name) === tool && this.tools.delete(name)) this.#toolsChanged();
      },
    };
  }

  #followPage(from: string): void {
    for (const tool of this.tools.values())
      if (tool.config._meta?.['ui/resourceUri'] === from) tool.config = drawnBy(this.page.uri, tool.config);
    if (this.#heldTools) this.#toolsChanged();
  }

  #add(tools: Tool[]): void {
    for (const tool of tools) {
      if (this.tools.has(tool.name)) throw new Error(`The tool ${tool.name} is already registered.`);
      this.tools.set(tool.name, tool);
    }
  }

  #toolsChanged(): void {
    if (this.changes.serving) this.changes.publish({ kind: 'tools_list_changed' });
  }
}

/** Lets the package's other entries reach a `Vitrine`'s state without that being public. */
export const cores: WeakMap<object, Core> = new WeakMap();

export function coreOf(vitrine: object): Core {
  const core = cores.get(vitrine);
  if (!core) throw new TypeError('The first argument must be a Vitrine.');
  return core;
}
