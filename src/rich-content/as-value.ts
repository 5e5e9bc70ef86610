// What assertions and `console.log` see of a `RichContent`. They go by own enumerable keys, and never by private fields.
import { unpack } from '../base/packed.ts';
import { type AnyContent, statementOf } from '../content/kind.ts';
import { anyKindOf, partsIn, publicDict } from './built-in-kinds.ts';

/** No JSON has a symbol's value, so the SQL stays out of it. */
const SQL = Symbol('statements');

/** Gives `target` each key of the dict. A read makes a fresh copy, so packed rows cost nothing until then. */
export function showContent(target: object, content: AnyContent): void {
  const show = (key: PropertyKey, get: () => unknown): unknown =>
    Object.defineProperty(target, key, { get, enumerable: true });
  const { kind: _kind, own: _own, ...shown } = content;
  const hasParts = anyKindOf(content).parts !== undefined;
  for (const [key, value] of Object.entries(shown))
    show(key, () => (hasParts ? publicDict(content)[key] : unpack(value)));
  const statements = partsIn(content).flatMap(([, part]) => statementOf(part)?.statement ?? []);
  if (statements.length > 0) show(SQL, () => unpack(statements));
}

/** Node and Deno call a method of this name in place of listing the keys, which would only show getters. */
export const INSPECT: symbol = Symbol.for('nodejs.util.inspect.custom');

/** Its class is there for the name that is printed. */
export function inspectContent(this: object): object {
  return Object.assign(new (class RichContent {})(), this);
}
