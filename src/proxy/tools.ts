// Keeps track of the server's tools, and decides which of them get our view.
import picomatch from 'picomatch';
import type { Fields } from '../base/intake.ts';
import { type Page, wholeList } from '../base/whole-list.ts';
import { drawnBy } from '../protocol/apps.ts';
import { READ_TOOL, SHOW_TOOL, VIEW_TOOL } from '../protocol/view-protocol.ts';
import { quietPageUri } from '../server/page.ts';
import { fieldsOf, type Request } from './message.ts';
import type { Peer } from './peer.ts';

export const OWN_TOOLS: readonly unknown[] = [READ_TOOL, SHOW_TOOL, VIEW_TOOL];

export interface ToolChoice {
  /** Globs for the tools whose results may be held. Default: all. */
  tools?: string[] | undefined;
  except?: string[] | undefined;
  /** Globs for the tools whose results may call tools, and prompt the model. Default: none. */
  trust?: string[] | undefined;
  /** The locale in which the tools write numbers and dates. Their page reads small tables by it. */
  locale?: string | undefined;
}

/** What the server's tools are, and which of them get our view. */
export class Tools {
  readonly isTrusted: (name: string) => boolean;
  readonly #server: Peer;
  readonly #pageUri: string;
  readonly #isChosen: (name: string) => boolean;
  readonly #known = new Map<unknown, Fields>();
  /** The names that the server has listed since its list last changed. */
  readonly #current = new Set<unknown>();
  #knowsAll = false;

  constructor(server: Peer, { tools = ['*'], except = [], trust = [], locale }: ToolChoice) {
    this.#pageUri = quietPageUri(locale);
    this.#server = server;
    // A tool's name is no path, so `*` also matches dots and slashes.
    const matcher = (globs: string[]): ((name: string) => boolean) => picomatch(globs, { bash: true, dot: true });
    const [isIn, isOut] = [matcher(tools), matcher(except)];
    this.isTrusted = matcher(trust);
    this.#isChosen = (name) => isIn(name) && !isOut(name);
  }

  /** A page of the server's list as the host gets it. A held result has no structured content, so no schema may ask for it. */
  asListed(page: unknown[], isWhole: boolean): Fields[] {
    this.#knowsAll ||= isWhole;
    return this.#learn(page).flatMap((tool): Fields[] => {
      if (OWN_TOOLS.includes(tool.name)) return [];
      const { outputSchema: _schema, ...rest } = tool;
      return [this.mayHold(tool) ? this.withQuietPage(rest) : tool];
    });
  }

  withQuietPage(tool: Fields): Fields {
    return drawnBy(this.#pageUri, tool);
  }

  /** Not if the tool has a view of its own, or only feeds one. */
  mayHold(tool: Fields | undefined): boolean {
    const meta = fieldsOf(tool?._meta);
    const { resourceUri, visibility } = fieldsOf(meta.ui);
    const hasView = resourceUri ?? meta['ui/resourceUri'] ?? meta['openai/outputTemplate'];
    const feedsView = Array.isArray(visibility) && !visibility.includes('model');
    return typeof tool?.name === 'string' && !hasView && !feedsView && this.#isChosen(tool.name);
  }

  /**
   * Asks the server if need be, since a host may call from a list that it kept. If the server cannot list its tools, the
   * tool is taken to be as it last was, or else an ordinary one.
   */
  async find(name: unknown, cause: Request): Promise<Fields | undefined> {
    const isTold = this.#current.has(name) || (await this.#listUntil(name, cause));
    if (!isTold) return this.#known.get(name) ?? { name };
    return this.#current.has(name) ? this.#known.get(name) : undefined;
  }

  /** The tools whose views are fed by the `vitrine_view` that we list. `hostsName` is that of the tool in question. */
  async namesWithView(hostsName: string, cause: Request): Promise<string[]> {
    if (!this.#knowsAll) await this.find(hostsName, cause);
    const fed = [...this.#known.values()].filter((tool) => this.#known.has(VIEW_TOOL) || this.mayHold(tool));
    return [...new Set([SHOW_TOOL, ...fed.map(({ name }) => String(name))])];
  }

  /** Whether the server uses this library. It is asked once, so that a lost handle does not wait for a server that is down. */
  async hasOwnTools(cause: Request): Promise<boolean> {
    if (!this.#knowsAll) await this.find(READ_TOOL, cause);
    return (this.#knowsAll ? this.#current : this.#known).has(READ_TOOL);
  }

  /** The list has changed. What was known is kept only for when the server cannot be asked. */
  forget(): void {
    this.#current.clear();
    this.#knowsAll = false;
  }

  /** Says whether the list could tell if there is such a tool. */
  async #listUntil(name: unknown, cause: Request): Promise<boolean> {
    const load = async (cursor: string | undefined): Promise<Page<Fields>> => {
      const { tools, nextCursor } = await this.#server.ask('tools/list', { cursor }, cause);
      if (!Array.isArray(tools)) throw new TypeError('The answer has no tools.');
      return [this.#learn(tools), nextCursor as string | undefined];
    };
    const isIt = (tool: Fields): boolean => tool.name === name;
    const list = await wholeList(load, isIt).catch(() => undefined);
    if (!list || list.problem) return false;
    this.#knowsAll ||= !list.items.some(isIt);
    // The list may have changed again meanwhile, and this is still the newest that is known.
    if (list.items.some(isIt)) this.#current.add(name);
    return true;
  }

  #learn(page: unknown[]): Fields[] {
    const tools = page.map(fieldsOf);
    for (const tool of tools) {
      this.#known.set(tool.name, tool);
      this.#current.add(tool.name);
    }
    return tools;
  }
}
