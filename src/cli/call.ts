// The `call` command: calls one tool, prints what the model gets, and can save the view as a page that works offline.
import { writeFile } from 'node:fs/promises';
import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import { messageOf } from '../base/text.ts';
import { wholeList } from '../base/whole-list.ts';
import type { DashboardViewData } from '../kinds/dashboard/types.ts';
import type { TableViewData } from '../kinds/table/types.ts';
import { type Forward, modelText, pageWith, readPage, type Snapshot, viewUriOf } from '../preview/api.ts';
import { offlineHtml } from '../preview/pages.generated.ts';
import { withScriptsOf } from '../protocol/page-scripts.ts';
import type { Part } from '../protocol/part.ts';
import { decodeSlice, SCENE_META_KEY, type Scene, VIEW_TOOL, type ViewRequest } from '../protocol/view-protocol.ts';
import type { StoredResult } from '../store/store.ts';
import { ServerFailure, UsageError } from './errors.ts';

export interface CallOptions {
  args: Record<string, unknown>;
  json?: boolean;
  html?: string;
}

/** Prints what the model gets, and says whether the tool succeeded. */
export async function callTool(forward: Forward, name: string, { args, json, html }: CallOptions): Promise<boolean> {
  const tool = await findTool(forward, name);
  if (html && !tool)
    throw new ServerFailure(`The view of ${name} cannot be saved, since only the list of tools names it.`);
  const uri = tool && viewUriOf(tool);
  if (html && !uri) throw new UsageError(`The tool ${name} has no view to save.`);
  const result = await forward('tools/call', { name, arguments: args });
  process.stdout.write(`${json ? JSON.stringify(result, undefined, 2) : printable(modelText(result))}\n`);
  if (html && uri) {
    const page = await readPage(forward, uri);
    const stored = await fetchHeld(forward, result);
    const content = JSON.stringify([result, stored]);
    const snapshot: Snapshot = {
      tool: name,
      args,
      result: asSaved(result),
      html: await withScriptsOf(
        page.html,
        (kind) => content.includes(`"kind":"${kind}"`),
        (hash) => askAsView(forward, { handle: hash, ask: 'script' }),
      ),
      stored,
    };
    await writeFile(html, pageWith(offlineHtml, snapshot));
    console.error(`Saved the view to ${html}.`);
  }
  return !result.isError;
}

/** A saved page cannot refresh, and a table that stays in a database must not say that its rows are current. */
function asSaved(result: CallToolResult): CallToolResult {
  const saved = structuredClone(result);
  const mark = (part: Part): void => {
    const { kind, view } = part;
    delete part.refresh;
    if (kind === 'table' && (view as TableViewData | undefined)?.live) Object.assign(view as object, { live: 'saved' });
    if (kind === 'dashboard') (view as DashboardViewData | undefined)?.parts.forEach(mark);
  };
  const scene = saved._meta?.[SCENE_META_KEY] as Scene | undefined;
  if (scene) mark(scene.root);
  return saved;
}

/** A terminal would obey control characters in a result. */
function printable(text: string): string {
  return text
    .replace(/\r\n/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** Gives nothing if the list cannot tell, since the tool may work all the same. */
async function findTool(forward: Forward, name: string): Promise<Tool | undefined> {
  const isIt = (tool: Tool): boolean => tool.name === name;
  const { items, problem } = await wholeList<Tool>(
    (cursor) => forward('tools/list', { cursor }).then((page) => [page.tools, page.nextCursor]),
    isIt,
  ).catch((error: unknown) => {
    if (error instanceof ServerFailure) throw error;
    return { items: [], problem: messageOf(error) };
  });
  const found = items.find(isIt);
  if (found) return found;
  const names = items.map((tool) => tool.name).join(', ');
  if (problem === undefined)
    throw new UsageError(`The server has no tool "${name}". Its tools are: ${names || 'none'}.`);
  console.error(`The server's tools could not be listed. ${problem}`);
  return undefined;
}

async function fetchHeld(forward: Forward, result: CallToolResult): Promise<StoredResult | undefined> {
  const handle = (result._meta?.[SCENE_META_KEY] as Scene | undefined)?.handle;
  if (!handle) return undefined;
  try {
    return await askAsView(forward, { handle, ask: 'all' });
  } catch (error) {
    console.error(`The saved view holds only its first page. ${messageOf(error)}`);
    return undefined;
  }
}

async function askAsView<Answer>(forward: Forward, request: ViewRequest): Promise<Answer> {
  let json = '';
  for (let slice = 0, total = 1; slice < total; slice++) {
    const reply = modelText(await forward('tools/call', { name: VIEW_TOOL, arguments: { ...request, slice } }));
    const piece = decodeSlice(reply);
    if (!piece) throw new Error(reply);
    [json, total] = [json + piece.text, piece.total];
  }
  return JSON.parse(json);
}
