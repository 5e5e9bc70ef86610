// The limits on size that more than one layer applies.

export const MIB: number = 1024 * 1024;

/** One result, by the size that its intake counts. */
export const MAX_RESULT_BYTES: number = 400 * MIB;

/** One part that the view takes whole, not in pages. */
export const MAX_WHOLE_PART_BYTES: number = 64 * MIB;

/** Arrays and objects inside one another. */
export const MAX_NESTING = 512;

/** A stdio connection closes at a message of 10 MiB, and this leaves room for the rest of one. */
export const STDIO_BYTES: number = (10 * 1024 - 128) * 1024;
