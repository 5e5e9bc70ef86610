// Matching works on a canonical form, in which equivalent URIs are equal strings. Escapes are decoded, except that an
// escaped delimiter must not act as one: it becomes a lone surrogate, which no valid text holds.

export const RESERVED = ":/?#[]@!$&'()*+,;=";

const HIDDEN_BASE = 0xdc00;
const HIDDEN = /[\udc00-\udc7f]/gu;
const DELIMITER = /[:/?#[\]@!$&'()*+,;=%]/g;
const BAD = '\udc80';

export const ESCAPED_RESERVED: string = RESERVED.replace(DELIMITER, hide);

/** Finds what was not valid UTF-8. It may sit in a part of the URI that is ignored. */
export const UNDECODABLE: RegExp = /\udc80/u;

export function canonical(uri: string): string {
  if (!/[%\ud800-\udfff]/.test(uri)) return uri;
  return uri.replace(/(?:%[\dA-Fa-f]{2})+|[%\p{Cs}]/gu, (escapes) => {
    try {
      return escapes.length < 3 ? BAD : decodeURIComponent(escapes).replace(DELIMITER, hide);
    } catch {
      return BAD;
    }
  });
}

function hide(delimiter: string): string {
  return String.fromCharCode(HIDDEN_BASE + delimiter.charCodeAt(0));
}

/** The text that a piece of a canonical URI stands for. */
export function decoded(text: string): string {
  if (!/[\udc00-\udc7f]/.test(text)) return text;
  return text.replace(HIDDEN, (hidden) => String.fromCharCode(hidden.charCodeAt(0) - HIDDEN_BASE));
}

/** As `decoded`, but keeps the escapes that reserved expansion would not put back. */
export function decodedForReserved(text: string): string {
  return text.replace(HIDDEN, (hidden, index: number) => {
    const hex = (hidden.charCodeAt(0) - HIDDEN_BASE).toString(16).toUpperCase();
    return hex === '25' && !/^[\da-f]{2}/i.test(text.slice(index + 1, index + 3)) ? '%' : `%${hex}`;
  });
}

/** Whether `index` falls between the halves of one character. */
export function splitsCharacter(text: string, index: number): boolean {
  return index > 0 && (text.codePointAt(index - 1) ?? 0) > 0xffff;
}
