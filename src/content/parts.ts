import type { Fields } from '../base/intake.ts';
import { jsonLength } from '../base/json-length.ts';
import { memo } from '../base/memo.ts';
import { clip, oneLine } from '../base/text.ts';
import type { Grid } from '../data/grid.ts';
import type { Part } from '../protocol/part.ts';
import type { AnyContent, Kind } from './kind.ts';
import { kindOf, type Registry } from './registry.ts';

const gridsOf = memo((kind: Kind) => memo((content: AnyContent) => kind.grid(content)));

/** Content at its place in a result, with all that can be asked of it whatever its kind. */
export class ContentPart {
  readonly content: AnyContent;
  /** Child indexes from the root, joined by dots. */
  readonly path: string;
  readonly #kinds: Registry;
  readonly #kind: Kind;

  constructor(kinds: Registry, content: AnyContent, path = '') {
    this.content = content;
    this.path = path;
    this.#kinds = kinds;
    this.#kind = kindOf(kinds, content);
  }

  children(): ContentPart[] {
    const lead = this.path && `${this.path}.`;
    const inner = this.#kind.parts?.(this.content) ?? [];
    return inner.map((content, index) => new ContentPart(this.#kinds, content, lead + index));
  }

  at(path: string): ContentPart {
    let part: ContentPart | undefined = this;
    for (const step of path === '' ? [] : path.split('.')) {
      part = /^\d+$/.test(step) ? part?.children()[Number(step)] : undefined;
    }
    if (!part) throw new RangeError(`This result has no part "${oneLine(path, 40)}".`);
    return part;
  }

  /** This part and all inside it, parents first. */
  *walk(): Generator<ContentPart> {
    yield this;
    for (const child of this.children()) yield* child.walk();
  }

  summarize(room: number): string {
    const children = this.children();
    const summarizeChild = (index: number, share: number): string => (children[index] as ContentPart).summarize(share);
    return clip(this.#kind.summarize(this.content, room, summarizeChild), room);
  }

  grid(): Grid {
    return gridsOf(this.#kind)(this.content);
  }

  /** The part with its view, however large that turns out. */
  view(room: number): Part {
    const children = this.children();
    const viewChild = (index: number, share: number): Part => (children[index] as ContentPart).viewWithin(share);
    const { actions, refresh } = this.content;
    const bare = { ...this.#deferred(), ...(actions && { actions }), ...(refresh && { refresh }) };
    const spent = jsonLength({ ...bare, view: {} }, room);
    return { ...bare, view: this.#kind.view(this.content, Math.max(0, room - spent), viewChild) };
  }

  /** The part with its view if that fits in `room` characters, else without. */
  viewWithin(room: number): Part {
    const deferred = this.#deferred();
    if (jsonLength(deferred, room) > room) return deferred;
    const part = this.view(room);
    return jsonLength(part, room) <= room ? part : deferred;
  }

  page(query: Fields): unknown {
    if (!this.#kind.page) throw new RangeError(`A part of kind ${this.content.kind} has no pages.`);
    return this.#kind.page(this.content, query);
  }

  #deferred(): Part {
    const { kind, span } = this.content;
    return { kind, path: this.path, ...(span && { span }) };
  }
}
