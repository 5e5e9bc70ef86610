import { canonical } from '../template/canonical.ts';

/** The usual sort of URI, which parsing would leave as it is. Special schemes have rules of their own. */
const ALREADY_NORMAL = /^(?!https?:|file:|wss?:|ftp:)[a-z]+:\/\/[\w-]+(?:\/[\w-][\w.-]*)*$/;

/** As the SDK sees it: dot segments removed and non-ASCII encoded. Nothing if it is not an absolute URI. */
export function normalized(uri: string): string | undefined {
  if (ALREADY_NORMAL.test(uri)) return uri;
  try {
    return new URL(uri).href;
  } catch {
    return undefined;
  }
}

/** The same for all spellings of one URI. */
export function uriKey(uri: string): string {
  return canonical(normalized(uri) ?? uri);
}

/** Whether normalising would drop a `.` or `..` segment, a backslash or a control character. */
export function hidesSegments(uri: string): boolean {
  return /\/(\.|%2e){1,2}([/?#]|$)|[\\\p{Cc}]/iu.test(uri);
}
