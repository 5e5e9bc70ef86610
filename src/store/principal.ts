import type { ServerContext } from '@modelcontextprotocol/server';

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
  return `token:${await hashOf(auth.token)}`;
}

export async function hashOf(text: string): Promise<string> {
  return toHex(new Uint8Array(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text))));
}

export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
