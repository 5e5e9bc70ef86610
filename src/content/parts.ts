// The parts of a result: each piece of content at its place, with what has been worked out for it.
import type { Fields } from '../base/intake.ts';
import { jsonLength } from '../base/json-length.ts';
import { type Kept, lazy } from '../base/kept.ts';
import { footprintOf } from '../base/memory.ts';
import { clip, oneLine } from '../base/text.ts';
import { runInSlices } from '../base/work.ts';
import type { Zones } from '../data/column-info.ts';
import { MemorySource } from '../data/memory/memory-source.ts';
import type { Grid, TableSource } from '../data/table-source.ts';
import type { Part } from '../protocol/part.ts';
import type { AnyContent, Kind, KindOf, LinkedTable, PartAccess } from './kind.ts';
import { type Link, linksIn } from './links.ts';

const PART_BYTES = 100;

/** What all parts of one result share. */
export interface Surroundings {
  kindOf: KindOf;
  zones: Zones;
  kept: Kept;
  /** Counts memory that stays in use for as long as the result does. */
  grow(bytes: number): void;
  /** Only in the copy that `through` makes for one request. */
  reach?: Reach;
}

/** Opens a table that stays in a database. */
type Reach = (part: ContentPart) => Promise<TableSource>;

/** What the parts of one tree share besides their surroundings. */
interface Shared extends Surroundings {
  /** The typed table for each set of rows, so that rows which several parts show are typed and counted once. */
  tables: WeakMap<Grid['rows'], Promise<TableSource>>;
  links: () => Link[];
}

/** The step of a path that leads from a part to the table that it refers to. */
export const DATA_STEP = 'data';

export function pathBelow(path: string, step: number | string): string {
  return path ? `${path}.${step}` : String(step);
}

/** Content at its place in a result, with all that can be asked of it whatever its kind. */
export class ContentPart implements PartAccess {
  readonly content: AnyContent;
  /** Child indexes from the root, joined by dots. */
  readonly path: string;
  readonly children: readonly ContentPart[];
  readonly data: ContentPart | undefined;
  readonly #around: Shared;
  readonly #kind: Kind;
  #made: Map<string, Promise<unknown>> | undefined;

  constructor(content: AnyContent, around: Surroundings, path = '', inside?: Pick<ContentPart, 'children' | 'data'>) {
    this.content = content;
    this.path = path;
    this.#around =
      'tables' in around ? (around as Shared) : { ...around, tables: new WeakMap(), links: lazy(() => linksIn(this)) };
    this.#kind = around.kindOf(content);
    const below = (inner: AnyContent, step: number | string): ContentPart =>
      new ContentPart(inner, this.#around, pathBelow(path, step));
    const data = this.#kind.data?.(content);
    this.children = inside?.children ?? (this.#kind.parts?.(content) ?? []).map(below);
    this.data = inside?.data ?? (data && below(data, DATA_STEP));
    around.grow(PART_BYTES + (this.#kind.extraBytes?.(content) ?? 0));
  }

  /** Whether its rows stay in a database, so that reading them may fail, and may give other rows each time. */
  get isLive(): boolean {
    return (this.data ?? this).content.staysIn !== undefined;
  }

  get zones(): Zones {
    return this.#around.zones;
  }

  get leavesFactsToAnother(): boolean {
    const { members = [], kinds = [] } = this.#link() ?? {};
    const first = members[kinds.indexOf(this.content.kind)] ?? this.path;
    return kinds.includes('table') || first !== this.path;
  }

  get kept(): Kept {
    return this.#keptAs('kind');
  }

  /** Whether its data is JSON, in which a question names its rows by a path. */
  get hasPaths(): boolean {
    return this.#kind.tableAt !== undefined;
  }

  at(path: string): ContentPart {
    let part: ContentPart | undefined = this;
    for (const step of path === '' ? [] : path.split('.')) {
      part = /^\d+$/.test(step) ? part?.children[Number(step)] : undefined;
    }
    if (!part) throw new RangeError(`This result has no part "${oneLine(path, 40)}".`);
    return part;
  }

  /** A copy for one request, whose tables in a database are opened by `reach`. Parts that have none are shared. */
  through(reach: Reach): ContentPart {
    const children = this.children.map((child) => child.through(reach));
    if (!this.isLive && children.every((child, index) => child === this.children[index])) return this;
    const inside = { children, data: this.data?.through(reach) };
    return new ContentPart(this.content, { ...this.#around, reach, grow() {} }, this.path, inside);
  }

  /** This part and all inside it, parents first. */
  *walk(): Generator<ContentPart> {
    yield this;
    for (const child of this.children) yield* child.walk();
  }

  linkedTables(): LinkedTable[] {
    const own = this.#around.links().filter(({ owner }) => owner === this.path);
    return own.map(({ members, wholeView }) => {
      const first = this.at((members[0] as string).slice(this.path.length).replace(/^\./, ''));
      return { members, wholeView, table: () => first.table() };
    });
  }

  async isFilteredByServer(): Promise<boolean> {
    const link = this.#link();
    return link !== undefined && !(await link.wholeView());
  }

  /** Its columns are typed once, for the summary, the view and every question. */
  table(): Promise<TableSource> {
    if (this.data) return this.data.table();
    return this.#first('table', async () => {
      const { reach, tables } = this.#around;
      if (this.isLive) return (reach as Reach)(this);
      const grid = await this.#kind.grid(this.content, this);
      const table = tables.get(grid.rows) ?? this.#sourceOf('table', grid);
      tables.set(grid.rows, table);
      return table;
    });
  }

  tableAt(path: string): Promise<TableSource> {
    return this.#kind.tableAt?.(this.content, path, this) ?? this.table();
  }

  /** What the person sees, which for most kinds is the table. */
  drawn(): Promise<TableSource> {
    const { drawn } = this.#kind;
    return drawn
      ? this.#first('drawn', async () => this.#sourceOf('drawn', await drawn(this.content, this)))
      : this.table();
  }

  once<Value>(key: string, make: () => Promise<Value>): Promise<Value> {
    return this.#first(key, async () => {
      const value = await make();
      this.#around.grow(footprintOf(value, Infinity).bytes);
      return value;
    });
  }

  grow(bytes: number): void {
    this.#around.grow(bytes);
  }

  async summarize(room: number): Promise<string> {
    return clip(await this.#kind.summarize(this.content, room, this), room);
  }

  summarizeChild(index: number, room: number): Promise<string> {
    return (this.children[index] as ContentPart).summarize(room);
  }

  /** The part with its view, however large that turns out. */
  async view(room: number): Promise<Part> {
    const { actions, refresh } = this.content;
    const bare = { ...this.#deferred(), ...(actions && { actions }), ...(refresh && { refresh }) };
    const spent = jsonLength({ ...bare, view: {} }, room);
    return { ...bare, view: await this.#kind.view(this.content, Math.max(0, room - spent), this) };
  }

  /** The part with its view if that fits in `room` characters, else without. */
  async viewWithin(room: number): Promise<Part> {
    const deferred = this.#deferred();
    if (jsonLength({ ...deferred, view: {} }, room) > room) return deferred;
    // If a database fails, the view asks for the part itself, and shows why it cannot have it.
    const part = await this.view(room).catch((error) => (this.isLive ? deferred : Promise.reject(error)));
    const { withoutRows } = this.#kind;
    if (withoutRows && part.view && (await this.#link()?.wholeView())) part.view = withoutRows(part.view);
    return jsonLength(part, room) <= room ? part : deferred;
  }

  viewChild(index: number, room: number): Promise<Part> {
    return (this.children[index] as ContentPart).viewWithin(room);
  }

  async read(request: Fields, signal?: AbortSignal): Promise<string | undefined> {
    return this.#kind.read?.(this.content, request, this, signal);
  }

  async page(query: Fields, signal?: AbortSignal): Promise<unknown> {
    if (!this.#kind.page) throw new RangeError(`A part of kind ${this.content.kind} has no pages.`);
    return this.#kind.page(this.content, query, this, signal);
  }

  #link(): Link | undefined {
    return this.#around.links().find(({ members }) => members.includes(this.path));
  }

  #deferred(): Part {
    const { kind, span } = this.content;
    return { kind, path: this.path, ...(span && { span }) };
  }

  #first<Value>(key: string, make: () => Promise<Value>): Promise<Value> {
    this.#made ??= new Map();
    if (!this.#made.has(key)) this.#made.set(key, make());
    return this.#made.get(key) as Promise<Value>;
  }

  #keptAs(name: string): Kept {
    const { kept } = this.#around;
    return {
      get: (key) => kept.get(`${this.path} ${name} ${key}`),
      set: (key, value, bytes) => kept.set(`${this.path} ${name} ${key}`, value, bytes),
    };
  }

  async #sourceOf(name: string, grid: Grid): Promise<TableSource> {
    const source = await runInSlices(MemorySource.of(grid, { zones: this.zones, kept: this.#keptAs(name) }));
    this.#around.grow(source.bytes);
    return source;
  }
}

/** Views `total` parts in `room` characters: each gets an even share, then those left out try what remains. */
export async function shareRoom(total: number, room: number, parent: PartAccess): Promise<Part[]> {
  const size = (part: Part): number => jsonLength(part, Infinity) + 1;
  const parts = await Promise.all(Array.from({ length: total }, (_, index) => parent.viewChild(index, 0)));
  let left = parts.reduce((rest, part) => rest - size(part), room);
  const offer = async (share: (index: number) => number): Promise<void> => {
    for (const [index, part] of parts.entries()) {
      if (part.view || left <= 0) continue;
      const grown = await parent.viewChild(index, size(part) - 1 + Math.floor(share(index)));
      left -= size(grown) - size(part);
      parts[index] = grown;
    }
  };
  await offer((index) => left / (total - index));
  if (total > 1) await offer(() => left);
  return parts;
}
