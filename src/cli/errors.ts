// The ways in which a command can fail. Each has an exit code of its own.

/** The command line asked for something that cannot be done. */
export class UsageError extends Error {}

/** The server did not start, or has stopped. */
export class ServerFailure extends Error {
  /** The message and the end of the server's stderr, for those who do not see the terminal. */
  readonly report: string;

  constructor(message: string, stderr = '') {
    super(message);
    this.report = stderr ? `${message} Its stderr ends:\n${stderr}` : message;
  }
}
