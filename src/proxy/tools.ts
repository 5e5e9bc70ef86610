// Keeps track of the server's tools, and decides which of them get our view.
import picomatch from 'picomatch';
import type { Fields } from '../base/intake.ts';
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
  asListed(page: unknown[]): Fields[] {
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

  /** Asks the server if need be, since a host may call from a list that it kept. */
  async find(name: unknown, cause: Request): Promise<Fields | undefined> {
    const seen = new Set<unknown>();
    for (let cursor: unknown; !this.#known.has(name) && !seen.has(cursor); ) {
      seen.add(cursor);
      const { tools, nextCursor } = await this.#server.ask('tools/list', { cursor }, cause);
      this.#learn(Array.isArray(tools) ? tools : []);
      cursor = nextCursor ?? undefined;
    }
    return this.#known.get(name);
  }

  /** The tools whose views are fed by the `vitrine_view` that we list. `hostsName` is that of the tool in question. */
  async namesWithView(hostsName: string, cause: Request): Promise<string[]> {
    await this.find(hostsName, cause);
    const fed = [...this.#known.values()].filter((tool) => this.#known.has(VIEW_TOOL) || this.mayHold(tool));
    return [...new Set([SHOW_TOOL, ...fed.map(({ name }) => String(name))])];
  }

  forget(): void {
    this.#known.clear();
  }

  #learn(page: unknown[]): Fields[] {
    const tools = page.map(fieldsOf);
    for (const tool of tools) this.#known.set(tool.name, tool);
    return tools;
  }
}
