// Normalises URIs as the SDK does, and recognises those that normalising would change in meaning.
import { canonical } from '../template/canonical.ts';

/** A plain URI, which parsing would leave as it is. The web's own schemes are left out, since they have more rules. */
const ALREADY_NORMAL = /^(?!https?:|file:|wss?:|ftp:)[a-z]+:\/\/[\w-]+(?:\/[\w-][\w.-]*)*$/;

const LOOSE_FILE_URI = /^file:(\/{0,2}[^/?#]+)(.*)$/is;

/** The URI with dot segments removed and non-ASCII encoded, as the SDK sees it. Nothing if it is not an absolute URI. */
export function normalized(uri: string): string | undefined {
  if (ALREADY_NORMAL.test(uri)) return uri;
  try {
    return new URL(uri).href;
  } catch {
    return undefined;
  }
}

/** A key that is equal for all spellings of one URI. */
export function uriKey(uri: string): string {
  return canonical(normalized(uri) ?? uri);
}

/** Whether normalising would drop a `.` or `..` segment, a backslash or a control character. */
export function hidesSegments(uri: string): boolean {
  return /\/(\.|%2e){1,2}([/?#]|$)|[\\\p{Cc}]/iu.test(uri);
}

/** Whether parsing takes the start of a `file:` URI for a host, or adds an empty one, as it does to `file://README.md`. */
export function isLooseFileUri(uri: string): boolean {
  return LOOSE_FILE_URI.test(uri);
}

/** Such a URI with its first segment as written, and the rest normalised. Nothing if that segment could lead out. */
export function withFirstSegment(uri: string): string | undefined {
  const [, first = '', rest = ''] = LOOSE_FILE_URI.exec(uri) ?? [];
  if (hidesSegments(`/${first}`)) return undefined;
  if (!rest.startsWith('/')) return `file:${first}${rest}`;
  const standIn = 'file://host';
  return `file:${first}${new URL(standIn + rest).href.slice(standIn.length)}`;
}

export function hasFileHost(uri: string): boolean {
  return /^file:\/\/[^/]/i.test(uri);
}
