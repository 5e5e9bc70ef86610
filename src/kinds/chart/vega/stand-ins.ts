// Vega-Lite pastes fields and titles into expressions and paths without escaping them, so a double quote, a backslash or
// a line break would break the chart. It gets stand-ins for those, and they are put back in what it has compiled.
import { parseExpression } from 'vega';
import { isObject, type Json } from '../../../base/json.ts';

const UNSAFE = '"\\\n\r\u2028\u2029';
/** Unicode keeps these for a program's own use, so no name has them. */
const STAND_INS = '\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5';
const EXPRESSION_KEYS = /^(signal|expr|test|update|init|calculate|filter)$/;
const PATH_KEYS = /^(fields?|groupby|key|parse)$/;

/** A title, or with `isPath` a field, in which a backslash escapes what follows it. */
export function withStandIns(text: string, isPath = false): string {
  const unsafe = isPath ? /\\.|[\n\r\u2028\u2029]/gs : /./gs;
  return text.replace(unsafe, (found) => STAND_INS[UNSAFE.indexOf(found.slice(-1))] ?? found);
}

/** A copy of a specification for Vega-Lite to compile. */
export function hideUnsafe<Spec>(spec: Spec): Spec {
  return mapTexts(spec as Json, '', (text, key) =>
    key === 'field' || key === 'title' ? withStandIns(text, key === 'field') : text,
  ) as Spec;
}

/** A copy in which each stand-in is its character again, escaped as its place needs. */
export function restoreUnsafe<Spec>(spec: Spec): Spec {
  return mapTexts(spec as Json, '', (text, key) =>
    text.replace(/[\ufdd0-\ufdd5]/g, (standIn) => {
      const character = UNSAFE[STAND_INS.indexOf(standIn)] as string;
      if (EXPRESSION_KEYS.test(key)) return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
      return PATH_KEYS.test(key) && '"\\'.includes(character) ? `\\${character}` : character;
    }),
  ) as Spec;
}

/** The name that a compiled expression has in quotes. Vega-Lite leaves in it the escapes of a path, which JSON lacks. */
export function unquoted(literal: string): string {
  return String((parseExpression(literal) as { value: unknown }).value);
}

/** Records are shared, and not copied. The keys of a `parse` are fields. */
function mapTexts(value: Json, key: string, change: (text: string, key: string) => string): Json {
  if (typeof value === 'string') return change(value, key);
  if (key === 'values' || key === 'datasets') return value;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, key, change));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [
      key === 'parse' ? change(name, key) : name,
      mapTexts(item, name, change),
    ]),
  );
}
