// Whole tasks on real servers: the calls that a model makes and the characters that it gets, with and without the proxy.
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Client } from '@modelcontextprotocol/client';
import { withSeparators } from '../src/base/text.ts';
import { check, printTable } from './measure.ts';
import { textOf } from './serve.ts';
import { FIGURES, type Needs, READING } from './tasks/list.ts';
import { whatIsThere } from './tasks/received.ts';
import { ROUTES, type Steps } from './tasks/routes.ts';
import { type Clients, type ServerName, startServers } from './tasks/servers.ts';
import { makeWorkspace, type Workspace } from './tasks/workspace.ts';

/** A longer result does not reach the model. It stands for Claude Code's cap of 25,000 tokens. */
const HOST_CAP = 100_000;

interface Outcome {
  calls: number;
  /** For a task that is not possible, this is the size of the result that the host refused. */
  characters: number;
  servers: Set<ServerName>;
  got: 'figures' | 'facts' | 'nothing';
}

export async function tasks(): Promise<void> {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'vitrine-bench-')));
  const workspace = await makeWorkspace(join(root, 'work'));
  const alone = await startServers(workspace);
  const proxied = await startServers(workspace, join(root, 'store'));
  try {
    await printTasks(workspace, alone, proxied);
    const rows: string[][] = [];
    for (const server of Object.keys(alone) as ServerName[]) {
      const [own, all] = [await definitionsOf(alone[server]), await definitionsOf(proxied[server])];
      rows.push([server, withSeparators(own), withSeparators(all - own)]);
    }
    printTable('Characters in the definitions of tools', ['Server', 'Its own', 'Added by the proxy'], rows);
  } finally {
    await Promise.all([...Object.values(alone), ...Object.values(proxied)].map((client) => client.close()));
    await workspace.postgres.stop();
    await rm(root, { recursive: true });
  }
}

async function printTasks(workspace: Workspace, alone: Clients, proxied: Clients): Promise<void> {
  const possible: [Outcome, Outcome][] = [];
  for (const [title, list] of Object.entries({ Reading: READING, Figures: FIGURES })) {
    const rows: string[][] = [];
    for (const [name, task] of Object.entries(list)) {
      const needs = await task.needs(workspace);
      check(needs.facts.length > 0 && needs.figures?.length !== 0, `"${name}" needs nothing`);
      const route = ROUTES[name] as (folder: string) => Steps<unknown>;
      const before = await follow(name, route(workspace.folder), needs, alone);
      const after = await follow(name, route(workspace.folder), needs, proxied);
      check(after.got !== 'nothing', `the host refused a result of "${name}" that came through the proxy`);
      if (before.got !== 'nothing') possible.push([before, after]);
      const sides = [before, after].flatMap((outcome) => cellsOf(outcome, needs));
      rows.push([task.ask, [...after.servers].join(', '), ...sides, verdict(before, after)]);
    }
    const headers = ['Calls alone', 'Characters alone', 'Calls with the proxy', 'Characters with the proxy'];
    printTable(title, ['Task', 'Servers', ...headers, 'No more calls'], rows);
  }
  console.log('\n† The model gets the rows, and is left to work out the figures.');

  const totals = (side: 0 | 1): string[] =>
    (['calls', 'characters'] as const).map((key) =>
      withSeparators(possible.reduce((sum, outcomes) => sum + outcomes[side][key], 0)),
    );
  printTable(
    `The ${possible.length} tasks that are possible both ways`,
    ['Servers', 'Calls', 'Characters'],
    [
      ['Alone', ...totals(0)],
      ['With the proxy', ...totals(1)],
    ],
  );
}

/** Makes the route's calls until the answers hold what is needed. A route that ends before that is an error. */
async function follow(task: string, route: Steps<unknown>, needs: Needs, clients: Clients): Promise<Outcome> {
  const answers: string[] = [];
  const servers = new Set<ServerName>();
  for (;;) {
    const step = route.next(answers.at(-1) ?? '');
    if (step.done) throw new Error(`The answers do not hold what "${task}" needs. The last was: ${answers.at(-1)}`);
    const { server, ...request } = step.value;
    servers.add(server);
    const result = await clients[server].callTool(request);
    const text = textOf(result);
    check(!result.isError, `"${task}" got an error: ${text}`);
    if (text.length > HOST_CAP) {
      // Only a file whose middle is out of reach of both `head` and `tail` leaves the model with no route.
      check(server === 'files' && text.length > 2 * HOST_CAP, `"${task}" needs a route that asks for less at once`);
      return { calls: answers.length + 1, characters: text.length, servers, got: 'nothing' };
    }
    answers.push(text);
    const received = answers.join('');
    const got = whatIsThere(needs, received);
    if (got) return { calls: answers.length, characters: received.length, servers, got };
  }
}

function cellsOf({ calls, characters, got }: Outcome, { figures }: Needs): string[] {
  const mark = got === 'nothing' ? ', refused' : figures && got === 'facts' ? ' †' : '';
  return [String(calls), withSeparators(characters) + mark];
}

function verdict(before: Outcome, after: Outcome): string {
  if (before.got === 'nothing') return 'Not possible alone';
  return after.calls <= before.calls ? 'Met' : 'MISSED';
}

/** What a host sends to the model of the tools that are meant for it. */
async function definitionsOf(client: Client): Promise<number> {
  const { tools } = await client.listTools();
  const forModel = tools.filter(({ _meta }) => {
    const { visibility = ['model'] } = (_meta?.ui ?? {}) as { visibility?: string[] };
    return visibility.includes('model');
  });
  return JSON.stringify(forModel.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })))
    .length;
}
