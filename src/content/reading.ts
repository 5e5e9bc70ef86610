// How much one read of the model's may give, and how it says that there is more. It is the same for every kind.
import type { Fields } from '../base/intake.ts';
import { withSeparators } from '../base/text.ts';
import { readCount } from '../data/arguments.ts';
import { LONG_READ_BUDGET, READ_BUDGET } from '../protocol/budgets.ts';

/** For the lines around what is read: its extent, the way to more, and a remark that its view has refreshed. */
const FRAME_ROOM = 500;

/** The limit to suggest where it is not known how many rows or matches are left. */
export const AMPLE_LIMIT = 1_000;

/** The characters that a read has for its rows, lines or text. */
export function readRoom(isLong: boolean): number {
  return (isLong ? LONG_READ_BUDGET : READ_BUDGET) - FRAME_ROOM;
}

/**
 * The last line of a read that left something. `limit` is the one that would ask for all the rest, and is given to a
 * read that had none. `how` says what else the next request needs.
 */
export function moreLine(offset: number, limit?: number, how = ''): string {
  const more = `For more, pass offset ${offset}${how}.`;
  return limit ? `${more} Add limit ${limit} for up to ${withSeparators(LONG_READ_BUDGET)} characters at once.` : more;
}

/** An offset into lines or characters, where one below 0 counts from the end. */
export function readOffset({ offset }: Fields): number {
  return typeof offset === 'number' && offset < 0 ? -readCount('offset', -offset, 0) : readCount('offset', offset, 0);
}
