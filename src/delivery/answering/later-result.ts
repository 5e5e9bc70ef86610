import type { Fields } from '../../base/intake.ts';
import { resultUri } from '../../protocol/view-protocol.ts';
import type { OpenResult } from '../../store/open-record.ts';
import { isLaterThan } from '../../store/records.ts';

/** What must be said with an answer if the handle's own result has been replaced, and a later one stands in for it. */
export function laterResultNotes({ record }: OpenResult, handle: string, { rows }: Fields): string[] {
  if (!isLaterThan(record, handle)) return [];
  const { refreshedAs = '', madeAt = 0 } = record;
  const note = `The view has refreshed since that handle. Its data is now from ${new Date(madeAt).toISOString()}, at ${resultUri(refreshedAs)}.`;
  if (rows == null) return [note];
  throw new RangeError(
    `${note} The numbers in rows may name other rows there, so use the latest selection or filters.`,
  );
}
