/** Throw it from `read`, or make it the `cause` of what you throw: the client gets resource-not-found. */
export class NotFoundError extends Error {
  override readonly name = 'NotFoundError';
}

/** The URI fits the template but not what it stands for. The client gets resource-not-found. */
export class TemplateMismatchError extends Error {
  override readonly name = 'TemplateMismatchError';
}

/** `read` gave nothing. That is a fault in the server, so the client gets an internal error. */
export class NoContentError extends Error {
  override readonly name = 'NoContentError';

  constructor(message = 'The resource gave no content.', options?: ErrorOptions) {
    super(message, options);
  }
}
