// `context.__rich__` is a dict that the author may read or change. Copying and checking a large one twice more would
// cost more than all else, so it is made only when something first looks.
import { type Parsed, parsedContents, parseRich } from '../kinds/parse.ts';
import type { RichContent } from '../kinds/rich-content.ts';

const KEY = '__rich__';

/** By getter, the content of each slot that nobody has read or written. */
const untouched = new WeakMap<object, RichContent>();

export function putRich<Context extends object>(context: Context, content: RichContent): Context {
  if (!parsedContents.has(content))
    throw new TypeError('Expected a RichContent. For a dict, use RichContent.fromDict.');
  let dict: unknown;
  const get = (): unknown => {
    if (untouched.delete(get)) dict = content.toDict();
    return dict;
  };
  const set = (value: unknown): void => {
    untouched.delete(get);
    dict = value;
  };
  untouched.set(get, content);
  return Object.defineProperty(context, KEY, { get, set, enumerable: true, configurable: true });
}

/** A context's rich content, if any, and its other keys. */
export function takeRich(context: Readonly<Record<string, unknown>>): [rich: Parsed | undefined, rest: object] {
  const content = untouched.get(Object.getOwnPropertyDescriptor(context, KEY)?.get ?? context) ?? context[KEY];
  const rest = Object.keys(context).flatMap((key) => (key === KEY ? [] : [[key, context[key]]]));
  return [content == null ? undefined : parseRich(content), Object.fromEntries(rest)];
}
