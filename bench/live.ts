// How soon a live view shows a change, and what a thousand views that wait for one cost their server.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { launchChromium } from '../scripts/browser.ts';
import { previewOf, settled, show } from '../scripts/stage.ts';
import { modelText } from '../src/preview/api.ts';
import { MAX_WAIT_MS } from '../src/protocol/live.ts';
import { findHandle } from '../src/protocol/view-protocol.ts';
import { library } from './built.ts';
import { check, duration, printTable, ratio } from './measure.ts';

const CHANGES = 40;
const VIEWS = 1_000;
const IDLE_MS = 5_000;
const STDIO_HEAP_MIB = 20;
const HTTP_HEAP_RATIO = 1.35;
const URI = 'jobs://all';

const rest = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export async function live(): Promise<void> {
  const delays = [await delayOf(20, false), await delayOf(10_000, false), await delayOf(10_000, true)];
  printTable('From notifyUpdated to the frame that shows it', ['View', 'Median', '95th percentile', 'Longest'], delays);
  const rows: string[][] = [];
  for (const transport of ['stdio', 'http'] as const) {
    const ours = await costOf(transport, 'mcp-vitrine');
    const bare = await costOf(transport, 'bare');
    // Over HTTP the SDK keeps a whole server for each waiting request, so there ours is judged against that.
    const target = transport === 'http' ? HTTP_HEAP_RATIO : undefined;
    const miss = transport === 'stdio' && ours.heapMib >= STDIO_HEAP_MIB ? ` MISSES ${STDIO_HEAP_MIB} MiB` : '';
    const label = transport === 'http' ? 'HTTP, a server for each request' : 'stdio';
    rows.push(
      [label, 'mcp-vitrine', ...cellsOf(ours), ratio(ours.heapMib, bare.heapMib, target) + miss],
      [label, 'bare SDK', ...cellsOf(bare), ''],
    );
  }
  const headers = ['Transport', 'Server', 'Heap', 'CPU while waiting', 'To answer all', "Heap beside the bare SDK's"];
  printTable('1,000 waiting views', headers, rows);
}

interface WaitingCost {
  heapMib: number;
  cpuPercent: number;
  answerAllMs: number;
}

function cellsOf({ heapMib, cpuPercent, answerAllMs }: WaitingCost): string[] {
  return [`${heapMib.toFixed(1)} MiB`, `${cpuPercent.toFixed(2)}%`, duration(answerAllMs)];
}

/** Resolves with the time of the first frame after the text has appeared. */
function whenShown(main: Element, text: string): Promise<number> {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!main.textContent?.includes(text)) return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(Date.now()));
    });
    observer.observe(main, { subtree: true, childList: true, characterData: true });
  });
}

async function delayOf(rows: number, isInUse: boolean): Promise<string[]> {
  const { Vitrine, RichContent } = library;
  const vitrine = new Vitrine();
  let version = 0;
  vitrine.registerTool('jobs', {}, () => {
    const jobs = Array.from({ length: rows }, (_, id) => ({ id, name: `job ${id}`, state: `v${version}.` }));
    return RichContent.table(jobs, { key: 'id' }).withRefresh({ tool: 'jobs', on: URI });
  });
  const browser = await launchChromium();
  const preview = await previewOf(vitrine.attach(new McpServer({ name: 'bench', version: '1' })));
  const page = await browser.newPage({ viewport: { width: 1400, height: 1000 } });
  const view = await show(page, preview.url, 'jobs');
  await settled(page, view);
  if (isInUse) {
    await view.getByRole('columnheader', { name: 'name' }).click();
    await view.getByRole('searchbox').fill('job 1');
    await view.getByRole('gridcell', { name: 'job 100', exact: true }).click();
  }
  const delays: number[] = [];
  while (delays.length < CHANGES) {
    const shown = view.locator('.table-body').evaluate(whenShown, `v${version + 1}.`);
    await rest(400);
    const start = Date.now();
    version++;
    vitrine.notifyUpdated(URI);
    delays.push((await shown) - start);
  }
  check(!isInUse || (await view.locator('[aria-selected="true"]').count()) === 1, 'the selection was kept');
  await browser.close();
  preview.close();
  delays.sort((one, other) => one - other);
  const figures = [0.5, 0.95, 1].map((share) => delays[Math.ceil(share * CHANGES) - 1] as number);
  return [
    `Table, ${rows.toLocaleString('en')} rows${isInUse ? ', searched, sorted and selected in' : ''}`,
    ...figures.map((ms) => duration(ms) + (ms > 300 ? ' MISSES 300 ms' : '')),
  ];
}

async function costOf(transport: 'stdio' | 'http', server: 'mcp-vitrine' | 'bare'): Promise<WaitingCost> {
  const child = fork('bench/live-server.ts', [transport, server], {
    silent: true,
    execArgv: ['--expose-gc', '--import', 'tsx'],
  });
  child.stdin?.setMaxListeners(0);
  const [url] = await once(child, 'message');
  const client = new Client(
    { name: 'bench', version: '1' },
    { versionNegotiation: { mode: url ? { pin: '2026-07-28' } : 'legacy' } },
  );
  await client.connect(
    url
      ? new StreamableHTTPClientTransport(new URL(url))
      : new StdioServerTransport(child.stdout as never, child.stdin as never),
  );
  const handles: unknown[] = [];
  while (handles.length < VIEWS) handles.push(findHandle(modelText(await client.callTool({ name: 'jobs' }))));
  const poll = async (handle: unknown, ms: number): Promise<string> => {
    const request = { handle, ask: 'wait', query: { followed: [{ handle, part: '' }], ms } };
    return modelText(await client.callTool({ name: 'vitrine_view', arguments: request }));
  };
  await poll(handles[0], 0);

  const before = await ask(child, 'measure');
  let answered = 0;
  const polls = handles.map((handle) => poll(handle, MAX_WAIT_MS).finally(() => answered++));
  while ((await ask(child, 'polls')) <= VIEWS) await rest(100);
  const waiting = await ask(child, 'measure');
  await rest(1_000);
  const start = await ask(child, 'cpu');
  await rest(IDLE_MS);
  const busy = (await ask(child, 'cpu')) - start;
  check(answered === 0, 'every poll was waiting');
  const notified = performance.now();
  await ask(child, 'notify');
  check(
    (await Promise.all(polls)).every((news) => news.includes('"changed":true')),
    'every poll heard the update',
  );
  const answerAllMs = performance.now() - notified;
  child.kill();
  return { heapMib: (waiting - before) / 2 ** 20, cpuPercent: (100 * busy) / IDLE_MS, answerAllMs };
}

async function ask(child: ChildProcess, what: 'measure' | 'polls' | 'cpu' | 'notify'): Promise<number> {
  child.send(what);
  return (await once(child, 'message'))[0];
}
