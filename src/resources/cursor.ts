import { INVALID_PARAMS, WireError } from './wire-error.ts';

/** Where a list goes on. It names a place, not a count, so it survives additions and removals. */
export interface Cursor {
  section: 'statics' | 'instances' | 'templates';
  /** How many pages came before. */
  page: number;
  serial: number;
  /** Within a template's instances: how many of the author's page to pass over, and that page's own cursor. */
  skip: number;
  inner?: string | undefined;
}

const MAX_CURSOR_LENGTH = 64 * 1024;

export function encodeCursor({ section, page, serial, skip, inner }: Cursor): string {
  return btoa(encodeURIComponent(JSON.stringify([section, page, serial, skip, inner ?? null])));
}

export function decodeCursor(text: unknown, sections: readonly Cursor['section'][]): Cursor {
  try {
    if (typeof text === 'string' && text.length <= MAX_CURSOR_LENGTH) {
      const [section, page, serial, skip, inner] = JSON.parse(decodeURIComponent(atob(text)));
      const cursor = { section, page, serial, skip, inner: typeof inner === 'string' ? inner : undefined };
      const counts = [page, serial, skip].every((count) => Number.isSafeInteger(count) && count >= 0);
      if (counts && sections.includes(section) && encodeCursor(cursor) === text) return cursor;
    }
  } catch {
    // Refused below, like any other cursor that we did not write.
  }
  throw new WireError(INVALID_PARAMS, 'Invalid cursor. List again from the start.');
}
