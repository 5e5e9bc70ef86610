// `context.__rich__` is a dict that the author may read or change. Copying and checking a large one twice more would
// cost more than all else, so it is made only when something first looks.

import type { Fields } from '../base/intake.ts';
import type { AnyContent } from '../content/kind.ts';
import { parsedContents } from '../content/parse.ts';
import { partsIn } from '../rich-content/built-in-kinds.ts';
import type { RichContent } from '../rich-content/rich-content.ts';

const KEY = '__rich__';

/** By getter, the content of each slot that nobody has read or written. */
const untouched = new WeakMap<object, RichContent>();

export function putRich<Context extends object>(context: Context, content: RichContent): Context {
  const parsed = parsedContents.get(content);
  if (!parsed) throw new TypeError('Expected a RichContent. For a dict, use RichContent.fromDict.');
  let dict: unknown;
  const get = (): unknown => {
    if (untouched.delete(get)) dict = survivesDict(parsed.content) ? content.toDict() : content;
    return dict;
  };
  const set = (value: unknown): void => {
    untouched.delete(get);
    dict = value;
  };
  untouched.set(get, content);
  return Object.defineProperty(context, KEY, { get, set, enumerable: true, configurable: true });
}

/** Whether its dict parses back to it. A dict has no SQL, and an author's schema may refuse its output. */
function survivesDict(content: AnyContent): boolean {
  return partsIn(content).every(([, { own, staysIn }]) => !staysIn && !own);
}

/** An object's rich content, unchecked, and its other keys. */
export function takeRich(holder: Fields): [rich: unknown, rest: Fields] {
  const keys = Object.keys(holder);
  const slot = Object.getOwnPropertyDescriptor(holder, KEY);
  const content = slot?.enumerable ? (untouched.get(slot.get ?? holder) ?? holder[KEY]) : undefined;
  return [content ?? undefined, Object.fromEntries(keys.flatMap((key) => (key === KEY ? [] : [[key, holder[key]]])))];
}
