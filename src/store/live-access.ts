// How one request reaches the databases behind a result.
import type { ScopeChallengeHandler, ServerContext } from '@modelcontextprotocol/server';
import type { AnyContent, HeldStatement } from '../content/kind.ts';
import type { ContentPart } from '../content/parts.ts';
import type { Connector } from '../data/connector.ts';
import type { TableSource } from '../data/table-source.ts';
import { declaredBy } from '../kinds/table/server/columns.ts';
import type { TablePayload } from '../kinds/table/types.ts';
import type { OpenResult } from './open-record.ts';
import type { CallFacts } from './records.ts';

/** What is kept of a statement's columns, by estimate, besides the statement itself. */
const COLUMN_BYTES = 4_000;

type Opener = Awaited<ReturnType<Connector['describe']>>;

/** What results need of their server: its sources, its tools for their scopes, and somewhere to report errors. */
export interface Databases {
  sources: ReadonlyMap<string, Connector>;
  tools: ReadonlyMap<string, { config: { scopeChallenge?: ScopeChallengeHandler } }>;
  report(error: unknown): void;
}

/** The result with its tables in a database opened on behalf of this request. */
export function withDatabases(result: OpenResult, databases: Databases, ctx: ServerContext): OpenResult {
  const { record, root, kept, lastingBytes, jsonBytes } = result;
  if (!record.statements) return result;
  const { statements } = record;
  const asker = { ctx, user: record.owner, signal: ctx.mcpReq.signal, report: databases.report };

  async function reach({ path, content, zones }: ContentPart): Promise<TableSource> {
    const known = kept.get<Opener>(`${path} columns`);
    if (known) return known(asker);
    const { source, statement } = statements[path] as HeldStatement;
    const connector = databases.sources.get(source);
    if (!connector) throw new Error(`This server has no source named "${source}". Run the tool again.`);
    const open = await connector.describe(statement, declaredBy(content as AnyContent & TablePayload, zones), asker);
    const table = open(asker);
    kept.set(`${path} columns`, open, COLUMN_BYTES * table.columns.length + 2 * JSON.stringify(statement).length);
    return table;
  }

  return { record, root: root.through(reach), kept, lastingBytes, jsonBytes };
}

/** A handle gives live access, so it needs whatever the calls that gave its tables would need now. */
export async function checkScopes(
  { statements = {} }: CallFacts,
  databases: Databases,
  ctx: ServerContext,
): Promise<void> {
  const calls = Object.values(statements).flatMap(({ call }) => call ?? []);
  for (const { tool: name, arguments: given } of new Map(calls.map((call) => [JSON.stringify(call), call])).values()) {
    const tool = databases.tools.get(name);
    if (!tool) throw new Error(`The tool ${name} is no longer offered, so neither are its rows.`);
    const params = { name, ...(given && { arguments: given }) };
    const request = { jsonrpc: '2.0', id: ctx.mcpReq.id, method: 'tools/call', params } as const;
    const authInfo = ctx.http?.authInfo;
    const challenge = await tool.config.scopeChallenge?.({ request, ...(authInfo && { authInfo }) });
    if (challenge)
      throw new Error(challenge.errorDescription ?? `These rows need the scope ${challenge.scopes.join(' ')}.`);
  }
}
