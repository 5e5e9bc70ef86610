import { StdUriTemplate } from '@std-uritemplate/std-uritemplate';
import { messageOf } from '../base/text.ts';
import type { Expression, Piece } from './syntax.ts';

type Scalar = string | number | boolean;

/** What a variable can be expanded from. Null, undefined and an empty list or map leave it out. */
export type ExpandValue = Scalar | readonly Scalar[] | Readonly<Record<string, Scalar>> | null | undefined;

type Values = Readonly<Record<string, ExpandValue>>;

const PASSES_RESERVED = /%25(?=[\da-f]{2})|%(?:2[1346-9ABCF]|3[ABDF]|40|5[BD])/gi;

export function expand(template: string, pieces: readonly Piece[], values: Values): string {
  // With no prototype, so that a variable named `constructor` is undefined unless given.
  const given: Values = Object.assign(Object.create(null), values);
  const expressions = pieces.filter((piece) => typeof piece !== 'string').values();
  try {
    return template.replace(/\{[^}]*\}|[^\0-\x7f]+/g, (text) =>
      text[0] === '{' ? expandExpression(expressions.next().value as Expression, given) : encodeURIComponent(text),
    );
  } catch (cause) {
    throw new TypeError(`Cannot expand "${template}": ${messageOf(cause)}`, { cause });
  }
}

/** The library leaves `'()*` unescaped, and under `+` and `#` escapes too little, so escaping is finished here. */
function expandExpression({ operator, list }: Expression, values: Values): string {
  const escaped = (symbol: string): string =>
    StdUriTemplate.expand(`{${symbol}${list}}`, values).replace(
      /['()*]/g,
      (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
    );
  // After `;` it also misplaces `=`, which belongs before every value that is not empty.
  if (operator.symbol === ';')
    return escaped('&')
      .replace(/=(?=&|$)/g, '')
      .replaceAll('&', ';');
  if (!operator.reserved) return escaped(operator.symbol);
  const anyDefined = escaped('/') !== '';
  return anyDefined ? operator.first + escaped('').replace(PASSES_RESERVED, decodeURIComponent) : '';
}
