// Questions to start from, made to fit the result at hand.
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { JsonObject } from '../../base/json.ts';
import { clip } from '../../base/text.ts';
import type { DashboardViewData } from '../../kinds/dashboard/types.ts';
import type { TableViewData } from '../../kinds/table/types.ts';
import type { Part } from '../../protocol/part.ts';
import { READ_TOOL, SCENE_META_KEY, type Scene } from '../../protocol/view-protocol.ts';
import { modelText } from '../api.ts';
import { readTyped } from './controls.tsx';
import type { ViewEvent } from './frame.tsx';

export interface Starter {
  label: string;
  /** All arguments but the handle, unless it is about another result. */
  question: Record<string, unknown>;
  /** It is for the tool that draws. */
  draws?: boolean;
}

const COUNT = { op: 'count' };
const MAX_PARTS = 4;
const NAME_LENGTH = 24;

export function startersFor(result: CallToolResult, events: ViewEvent[]): Starter[] {
  const text = modelText(result);
  const scene = result._meta?.[SCENE_META_KEY] as Scene | undefined;
  const named = ['original', 'context'].filter((part) => text.includes(`part "${part}"`));
  return [
    { label: 'Read it', question: {} },
    ...(scene?.root && !scene.textOnly ? aboutPart(scene.root, text) : []),
    ...named.map((part) => ({ label: `The ${part}`, question: { part } })),
    ...toldByView(events),
  ];
}

function aboutPart(root: Part, text: string): Starter[] {
  const parts = leavesOf(root);
  const reads = parts
    .filter((part) => part !== root)
    .slice(0, MAX_PARTS)
    .map(({ kind, path }) => ({ label: `Part ${path} (${kind})`, question: { part: path } }));
  const main = ['table', 'chart', 'json'].flatMap((kind) => parts.find((part) => part.kind === kind) ?? [])[0];
  if (!main) return reads;
  const place: JsonObject = main.path ? { part: main.path } : {};
  const own = questionsOf(main, text).map((each) => ({ ...each, question: { ...place, ...each.question } }));
  return [...reads, ...own];
}

function leavesOf(part: Part): Part[] {
  const inner = part.kind === 'dashboard' ? (part.view as DashboardViewData | undefined)?.parts : undefined;
  return inner ? inner.flatMap(leavesOf) : [part];
}

function questionsOf({ kind, view }: Part, text: string): Starter[] {
  const ofRows = (place: JsonObject): Starter[] => [
    { label: 'Count the rows', question: { ...place, aggregate: [COUNT] } },
    { label: 'Draw 10 rows', question: { ...place, limit: 10 }, draws: true },
  ];
  if (kind === 'json') {
    const path = /^Records at: (\S+) \(/m.exec(text)?.[1];
    return path ? [{ label: `Read ${clip(path, NAME_LENGTH)}`, question: { path } }, ...ofRows({ path })] : [];
  }
  if (kind === 'chart') {
    const marks = text.includes('drawn: true') ? [{ label: 'The marks', question: { drawn: true } }] : [];
    return [...marks, ...ofRows({})];
  }
  return [...ofRows({}), ...(view ? aboutColumns(view as TableViewData) : [])];
}

function aboutColumns({ headers, looks, rows, key }: TableViewData): Starter[] {
  const columns = headers
    .map((name, index) => ({ name, type: looks[index]?.type, cells: rows.map(({ cells }) => cells[index]) }))
    .filter(({ name }) => name !== key && headers.indexOf(name) === headers.lastIndexOf(name));
  const figure = columns.findLast(({ type }) => type === 'number');
  const [category] = columns
    .filter(({ type }) => type === 'text' || type === 'boolean')
    .sort((one, other) => new Set(one.cells).size - new Set(other.cells).size);
  const short = (name: string): string => clip(name, NAME_LENGTH);
  const starters: Starter[] = [];
  if (figure) {
    const sort = [{ column: figure.name, descending: true }];
    starters.push({ label: `Highest ${short(figure.name)}`, question: { sort, limit: 5 } });
  }
  if (!category) return starters;
  const column = category.name;
  const value = category.cells.find((cell) => typeof cell === 'string' && cell.trim() && cell.length < 100);
  if (value) {
    const filters = [{ column, op: '=', value }];
    starters.push({ label: `Only ${short(String(value))}`, question: { filters } });
  }
  const as = figure ? `mean ${figure.name}` : `${column} count`;
  const aggregate = [figure ? { op: 'mean', column: figure.name, as } : { ...COUNT, as }];
  const question = { groupBy: [{ column }], aggregate, sort: [{ column: as, descending: true }], limit: 20 };
  return [
    ...starters,
    { label: `Group by ${short(column)}`, question },
    {
      label: `Chart by ${short(column)}`,
      question: { ...question, chart: { mark: 'bar', x: column, y: as } },
      draws: true,
    },
  ];
}

/** A view tells the model how to read what the person has filtered or selected. */
function toldByView(events: ViewEvent[]): Starter[] {
  const context = events.findLast(({ type }) => type === 'Model context')?.text ?? '';
  const given = [...context.matchAll(new RegExp(`call \\S*${READ_TOOL} with (\\{.*\\})`, 'g'))].at(-1)?.[1];
  const question = given && readTyped(given, 'arguments');
  return typeof question === 'object' ? [{ label: 'As the view suggests', question }] : [];
}
