// Works out what the server's tools are called behind a gateway, which puts a prefix such as `shop__` before each name.
//
// The host's `toolInfo` has the name by which it knows the tool that drew the view. That does not say where the prefix
// ends, nor whether the view must use it, since some hosts add it to the view's calls themselves. Trying names on an
// author's tool could run it twice, or run another server's. So they are tried on `vitrine_view`, which only reads.
import { sleep } from './async.ts';

/** How long the likeliest prefix has to itself before the others are tried too. */
const HEAD_START_MS = 2_500;
/** Goose puts a label of its own, which ends in two underscores, before each name that a view calls. */
const HOSTS_LABEL = /^.+?__/;
const SEPARATOR = /[^\p{L}\p{N}]/gu;

/** Asks `vitrine_view`, called with this prefix, which of its server's tools the host's name ends with. */
export type AskNames = (prefix: string, hostsName: string) => Promise<string[]>;

/** What one of the host's names is made of. */
interface Naming {
  /** For the view's calls. */
  prefix: string;
  /** The server's name for the tool, if that was found. */
  ownName: string | undefined;
}

export class ToolNames {
  readonly #hostsName: () => string | undefined;
  readonly #ask: AskNames;
  readonly #searches = new Map<string, Promise<Naming | undefined>>();
  /** The server's name for the tool that drew the view, from its scene or else from a search. */
  ownName: string | undefined;

  constructor(hostsName: () => string | undefined, ask: AskNames) {
    this.#hostsName = hostsName;
    this.#ask = ask;
  }

  /** The name by which the view calls one of the server's tools. It is the bare one unless a prefix has been proven. */
  async forCall(tool: string): Promise<string> {
    const hostsName = this.#hostsName();
    if (!hostsName) return tool;
    const search = this.#searches.get(hostsName) ?? this.#search(hostsName);
    this.#searches.set(hostsName, search);
    const naming = await search;
    // The server may only have been down, so the next call searches again.
    if (!naming && this.#searches.get(hostsName) === search) this.#searches.delete(hostsName);
    this.ownName = naming?.ownName ?? this.ownName;
    return (naming?.prefix ?? '') + tool;
  }

  /** The name by which the model knows one of the server's tools. It has the whole prefix, whoever adds that to a call. */
  forModel(tool: string): string {
    return (prefixOf(this.#hostsName() ?? '', this.ownName) ?? '') + tool;
  }

  /** Gives nothing if the server could not be reached by any name. */
  async #search(hostsName: string): Promise<Naming | undefined> {
    const unlabelled = hostsName.replace(HOSTS_LABEL, '');
    const known = prefixOf(hostsName, this.ownName);
    const prefixes = new Set(
      known === undefined
        ? ['', ...startsOf(hostsName), ...startsOf(unlabelled)]
        : [known, prefixOf(unlabelled, this.ownName) ?? '', ''],
    );
    if (prefixes.size === 1) return { prefix: '', ownName: undefined };

    const answers = await this.#askUntilProven([...prefixes], hostsName);
    const proven = namingOf(hostsName, answers) ?? namingOf(unlabelled, answers);
    const bare = answers.get('');
    const longest = bare?.toSorted((one, other) => other.length - one.length)[0];
    return proven ?? (bare && { prefix: '', ownName: this.ownName ?? longest });
  }

  /** The answers that came, by their prefixes. */
  async #askUntilProven([likeliest = '', ...others]: string[], hostsName: string): Promise<Map<string, string[]>> {
    const answers = new Map<string, string[]>();
    const prove = async (prefix: string): Promise<void> => {
      answers.set(prefix, await this.#ask(prefix, hostsName));
      if (!namingOf(hostsName, answers)) throw new Error('It has no such tool.');
    };
    const first = prove(likeliest);
    await Promise.race([first.catch(() => {}), sleep(HEAD_START_MS)]);
    if (!namingOf(hostsName, answers)) await Promise.any([first, ...others.map(prove)]).catch(() => {});
    return answers;
  }
}

function prefixOf(name: string, ownName: string | undefined): string | undefined {
  return ownName && name.endsWith(ownName) ? name.slice(0, -ownName.length) : undefined;
}

/** Each start of a name that could be a prefix: `shop_` and `shop_list_` for `shop_list_orders`. */
function startsOf(name: string): string[] {
  return [...name.matchAll(SEPARATOR)].map((match) => name.slice(0, match.index + match[0].length));
}

/**
 * A prefix is proven if it reaches a server that has the rest of the name as a tool. A gateway gives no two tools one
 * name, so that is our server, even where another behind the same gateway also has a `vitrine_view`.
 */
function namingOf(name: string, answers: Map<string, string[]>): Naming | undefined {
  for (const [prefix, tools] of answers) {
    const ownName = tools.find((tool) => prefix + tool === name);
    if (ownName) return { prefix, ownName };
  }
  return undefined;
}
