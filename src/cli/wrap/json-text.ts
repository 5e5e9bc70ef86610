// Edits of JSON with comments that touch no other character. Removing what was inserted gives back the same text, which
// jsonc-parser's own `modify` does not: it formats the lines that it changes, and drops comments beside what it removes.
import { createScanner, findNodeAtLocation, getNodeValue, type JSONPath, type Node, parseTree } from 'jsonc-parser';
import type { Json } from '../../base/json.ts';

/** Values are given and taken as source, so that one that moves keeps its escapes. A member is an item or a property. */
export class JsonText {
  text: string;

  constructor(text: string) {
    this.text = text;
  }

  value(path: JSONPath): Json | undefined {
    const node = this.#find(path);
    return node && getNodeValue(node);
  }

  source(path: JSONPath): string {
    const node = this.#node(path);
    return this.text.slice(node.offset, endOf(node));
  }

  replace(path: JSONPath, source: string): void {
    const node = this.#node(path);
    this.#splice(node.offset, endOf(node), source);
  }

  rename(path: JSONPath, key: string): void {
    const old = this.#member(path).children?.[0] as Node;
    this.#splice(old.offset, endOf(old), JSON.stringify(key));
  }

  /** Puts members at the start of an array or an object. */
  prepend(path: JSONPath, members: string[]): void {
    const { offset, children } = this.#node(path);
    if (!children?.length) {
      this.#splice(offset + 1, offset + 1, members.join(', '));
      return;
    }
    const start = this.#afterSpace(offset + 1);
    const gap = this.#gapBefore(start);
    this.#splice(start, start, members.map((member) => `${member},${gap}`).join(''));
  }

  insertAfter(path: JSONPath, members: string[]): void {
    const before = this.#member(path);
    const gap = this.#gapBefore(before.offset);
    this.#splice(endOf(before), endOf(before), members.map((member) => `,${gap}${member}`).join(''));
  }

  /** Removes a member and one comma, and no comment around them. */
  remove(path: JSONPath): void {
    const member = this.#member(path);
    const siblings = member.parent?.children ?? [];
    const previous = siblings[siblings.indexOf(member) - 1];
    if (previous && this.text.slice(endOf(previous), member.offset).trim() === ',') {
      this.#splice(endOf(previous), endOf(member), '');
      return;
    }
    const next = this.#commaAfter(member);
    if (next !== undefined) this.#splice(next, this.#afterSpace(next + 1), '');
    this.#splice(member.offset, endOf(member), '');
    const last = previous && next === undefined ? this.#commaAfter(previous) : undefined;
    if (last !== undefined) this.#splice(last, last + 1, '');
  }

  #find(path: JSONPath): Node | undefined {
    return findNodeAtLocation(parseTree(this.text) as Node, path);
  }

  #node(path: JSONPath): Node {
    return this.#find(path) as Node;
  }

  #member(path: JSONPath): Node {
    const node = this.#node(path);
    return node.parent?.type === 'property' ? node.parent : node;
  }

  #commaAfter(member: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(member));
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  }

  #afterSpace(offset: number): number {
    return this.text.length - this.text.slice(offset).trimStart().length;
  }

  /** The line end and the indentation before what starts a line, and otherwise a space. */
  #gapBefore(offset: number): string {
    return /\r?\n[ \t]*$/.exec(this.text.slice(0, offset))?.[0] ?? ' ';
  }

  #splice(start: number, end: number, source: string): void {
    this.text = this.text.slice(0, start) + source + this.text.slice(end);
  }
}

export function endOf(node: Node): number {
  return node.offset + node.length;
}

export function quoted(text: string): string {
  return JSON.stringify(text);
}

export function property(key: string, source: string): string {
  return `${quoted(key)}: ${source}`;
}
