// The errors that an author throws from `read`, and how any error becomes the protocol error that the client gets.
import { ProtocolError, type ServerContext } from '@modelcontextprotocol/server';
import { isRecord } from '../base/intake.ts';
import { messageOf, oneLine } from '../base/text.ts';
import { InvalidVarsError } from '../template/vars.ts';
import { hasFileHost } from './uris.ts';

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

export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;
export const URL_ELICITATION_REQUIRED = -32042;

/** An error of ours as it goes to the client. Both SDKs send a thrown error's `code`, `message` and `data`. */
export class WireError extends ProtocolError {}

const FILE_HOST_NOTE =
  '. What follows file:// is a host name, and a client may have changed its case. Under file:/// a path keeps its case.';

export function notFound(uri: string, reason?: string): WireError {
  const note = hasFileHost(uri) ? FILE_HOST_NOTE : '';
  const message = `Resource not found: ${oneLine(uri, 500)}${reason ? ` (${reason})` : ''}${note}`;
  return new WireError(INVALID_PARAMS, message, { uri });
}

export function hasCode(error: unknown, code: number): boolean {
  return (error as WireError | undefined)?.code === code;
}

export interface ErrorPolicy {
  /** Whether the text of an author's error is kept from the client. */
  mask: boolean;
  /** Tells the author of a fault in the server. */
  report(error: unknown, uri?: string): void;
}

/** What the client is told of an error in the author's code. */
export function toWireError(error: unknown, uri: string, ctx: ServerContext, { mask, report }: ErrorPolicy): WireError {
  if (error instanceof WireError) return error;
  // Work that stops because the client cancelled it is no fault.
  if (ctx.mcpReq.signal.aborted) return new WireError(INTERNAL_ERROR, 'The request was cancelled.');
  if (isSdkError(error)) {
    const { code, message, data } = error;
    if (code === INTERNAL_ERROR) report(error, uri);
    if (!mask) return new WireError(code, message, data);
    if (code === INTERNAL_ERROR) return new WireError(code, 'Internal error');
    // The code and the data tell the client what to do next, so only the text is hidden.
    const missing = code === INVALID_PARAMS && isRecord(data) && 'uri' in data;
    return new WireError(code, missing ? notFound(uri).message : 'The request was refused.', data);
  }
  const seen = new Set<unknown>();
  for (let cause = error; cause && !seen.has(cause); cause = (cause as Error).cause) {
    seen.add(cause);
    if (cause instanceof NotFoundError || cause instanceof TemplateMismatchError) {
      return notFound(uri, mask ? undefined : cause.message);
    }
    if (cause instanceof InvalidVarsError) {
      return new WireError(INVALID_PARAMS, cause.message, { reason: 'invalid_variable', variable: cause.variable });
    }
  }
  report(error, uri);
  return new WireError(INTERNAL_ERROR, mask ? 'Internal error' : messageOf(error));
}

/** An error that names its own protocol code. SDK v1 is optional, so its class is known by name. */
function isSdkError(error: unknown): error is ProtocolError {
  if (error instanceof ProtocolError) return true;
  return error instanceof Error && error.name === 'McpError' && Number.isSafeInteger(Reflect.get(error, 'code'));
}
