/** The command line asked for something that cannot be done. */
export class UsageError extends Error {}
