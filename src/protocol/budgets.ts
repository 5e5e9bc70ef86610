// In characters. claude.ai drops results over about 150,000, and Claude Code caps them at 25,000 tokens.

/** The summary, with the line that gives the handle. */
export const SUMMARY_BUDGET = 2_000;

/** The message, error, prompt and other context keys that come before the summary. */
export const DETAILS_BUDGET = 16_000;

/** `structuredContent` beside rich content. */
export const STRUCTURED_BUDGET = 40_000;

/** One answer of the model's tool, if the model has not said how much it wants. */
export const READ_BUDGET = 8_000;

/** One answer if it has, or if that is a single row or value. No answer is longer. */
export const LONG_READ_BUDGET = 40_000;

/** A whole reply as JSON, kept under 100,000 by enough for what the SDK adds. */
export const REPLY_BUDGET = 98_000;

/** The view in a scene or a part. */
export const VIEW_BUDGET = 80_000;

/** A message or an error above a view. */
export const HEADLINE_LENGTH = 1_000;
