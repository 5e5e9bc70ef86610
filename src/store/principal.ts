// Says who is behind a request, which decides whose results it may open.
import type { AuthInfo, ServerContext } from '@modelcontextprotocol/server';
import { decode } from 'js-base64';
import { sha256Hex } from '../base/hashes.ts';

/** Names the user behind a request. Not the OAuth client id: all of a host's users share that. */
export type Principal = (ctx: ServerContext) => string | undefined | Promise<string | undefined>;

/** An authenticated caller whom nothing tells from any other. No result is held for one. */
export const UNKNOWN_OWNER = 'unknown';

/** What a new result records as its owner. It is `null` without authentication. */
export async function ownerOf(ctx: ServerContext, principal: Principal | undefined): Promise<string | null> {
  const [owner] = await ownerNamesOf(ctx, principal);
  return owner;
}

/**
 * The owners whose results this caller may open: the one that new results record, and then any by which stored results
 * may know the caller. Those have `user:` before a name or a subject of any issuer, or the digest of the caller's own
 * token, even an empty one. No new result of another user has any of these.
 */
export async function ownerNamesOf(
  ctx: ServerContext,
  principal: Principal | undefined,
): Promise<[current: string | null, ...stored: string[]]> {
  const named: unknown = await principal?.(ctx);
  if (named != null && typeof named !== 'string') throw new TypeError('principal must return a string or undefined.');
  if (named) return [`name:${named}`, `user:${named}`];

  const auth = ctx.http?.authInfo;
  if (!auth) return [null];
  const subject = auth.extra?.sub;
  if (subject && typeof subject === 'string') return [subjectName(subject, auth), `user:${subject}`];

  const byToken = `token:${await sha256Hex(auth.token)}`;
  if (Number.isSafeInteger(subject)) return [subjectName(String(subject), auth), byToken];
  if (auth.token) return [byToken];
  return [ctx.sessionId ? `session:${await sha256Hex(ctx.sessionId)}` : UNKNOWN_OWNER, byToken];
}

/** A subject is unique only within its issuer. */
function subjectName(subject: string, auth: AuthInfo): string {
  const issuer = issuerOf(auth);
  return issuer ? `subject:${JSON.stringify([issuer, subject])}` : `name:${subject}`;
}

/** Verifiers often pass on the subject alone, but a JWT names both. */
function issuerOf({ extra, token }: AuthInfo): unknown {
  if (extra?.iss) return extra.iss;
  try {
    return JSON.parse(decode(token.split('.')[1] ?? '')).iss;
  } catch {
    return undefined;
  }
}
