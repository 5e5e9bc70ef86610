// Who may read a resource, and who may cache it. A shared cache gives a public answer to anyone, so an answer that
// depends on who asks is private, whatever the hints say.
import type { CacheHint, ScopeChallenge, ServerContext } from '@modelcontextprotocol/server';
import type { Catalog } from './catalog.ts';
import type { Definition } from './definition.ts';
import { INVALID_REQUEST, WireError } from './errors.ts';

/** The challenge that a read of `uri` would get. The author's handler sees a read, whichever way the request came. */
export async function challengeFor(
  definition: Definition | undefined,
  uri: string,
  id: string | number,
  authInfo: NonNullable<ServerContext['http']>['authInfo'],
): Promise<ScopeChallenge | undefined> {
  const request = { jsonrpc: '2.0', id, method: 'resources/read', params: { uri } } as const;
  return definition?.scopeChallenge?.({ request, ...(authInfo && { authInfo }) });
}

/** The SDK challenges only plain reads and calls over HTTP, so every path to a resource checks again here. */
export async function requireScope(definition: Definition | undefined, uri: string, ctx: ServerContext): Promise<void> {
  const challenge = await challengeFor(definition, uri, ctx.mcpReq.id, ctx.http?.authInfo);
  if (!challenge) return;
  const { scopes, errorDescription = `This resource needs the scope ${scopes.join(' ')}.` } = challenge;
  throw new WireError(INVALID_REQUEST, errorDescription, { reason: 'insufficient_scope', scopes });
}

export const PRIVATE: CacheHint = { cacheScope: 'private' };

/** Only requests of 2026-07-28 and later have an envelope, and earlier clients must not see cache fields. */
export function takesHints(ctx: ServerContext): boolean {
  return ctx.mcpReq.envelope !== undefined;
}

/** The fields of a read that win over the server's own hints. */
export function readHint({ cache, scopeChallenge }: Definition, ctx: ServerContext): CacheHint | undefined {
  if (!takesHints(ctx)) return undefined;
  // The URI alone does not name an answer that took the client's input.
  if (ctx.mcpReq.inputResponses || ctx.mcpReq.requestState() !== undefined) return { ...PRIVATE, ttlMs: 0 };
  return scopeChallenge ? { ...cache, ...PRIVATE } : cache;
}

/** Every page of the list of resources is private if any template lists instances that need a scope. */
export function listHint(catalog: Catalog, ctx: ServerContext): CacheHint | undefined {
  if (!takesHints(ctx)) return undefined;
  for (const [, { scopeChallenge }] of catalog.listers.from(0)) if (scopeChallenge) return PRIVATE;
  return undefined;
}
