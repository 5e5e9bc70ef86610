import type { ServerContext } from '@modelcontextprotocol/server';
import { sha256Hex } from '../base/hex.ts';

/** Names the user behind a request. Not the OAuth client id: all of a host's users share that. */
export type Principal = (ctx: ServerContext) => string | undefined | Promise<string | undefined>;

/** The author's name for the user, else the token's subject, else the token itself. `null` without authentication. */
export async function ownerOf(ctx: ServerContext, principal: Principal | undefined): Promise<string | null> {
  const auth = ctx.http?.authInfo;
  const named: unknown = await principal?.(ctx);
  if (named != null && typeof named !== 'string') throw new TypeError('principal must return a string or undefined.');
  const user = named || auth?.extra?.sub;
  if (user && typeof user === 'string') return `user:${user}`;
  if (!auth) return null;
  return `token:${await sha256Hex(auth.token)}`;
}
