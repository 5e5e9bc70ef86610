import type { ScopeChallenge, ServerContext } from '@modelcontextprotocol/server';
import type { Definition } from './definition.ts';
import { INVALID_REQUEST, WireError } from './wire-error.ts';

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
