// Finds the parts of a result that filter one another, because they show the same table.
import { lazy } from '../base/kept.ts';
import type { AnyContent } from './kind.ts';

/** A table of up to this many rows may go to the page whole. */
const MAX_WHOLE_ROWS = 1_000;
/** The characters that a result's linked tables may take together, which leaves its parts room in the same reply. */
const WHOLE_ROOM = 56_000;

/** What is needed here of a part. */
interface Placed {
  content: AnyContent;
  path: string;
  data: Placed | undefined;
  isLive: boolean;
  walk(): Iterable<Placed>;
  view(room: number): Promise<{ view?: unknown }>;
}

export interface Link {
  /** The path of the innermost dashboard that has all of its members. */
  owner: string;
  members: string[];
  /** The kind of each member. */
  kinds: string[];
  /** The table's view with every row. Nothing unless that is small. */
  wholeView(): Promise<unknown>;
}

/** What tells one table from another. Copies with other controls share it, and so do the parts of a stored result. */
export function rowsOf(content: AnyContent | undefined): { length: number } | undefined {
  return content?.kind === 'table' && !content.own ? (content as { rows?: { length: number } }).rows : undefined;
}

export function linksIn(root: Placed): Link[] {
  const byRows = new Map<unknown, Placed[]>();
  for (const part of root.walk()) {
    const rows = rowsOf((part.data ?? part).content);
    if (!rows) continue;
    if (!byRows.has(rows)) byRows.set(rows, []);
    byRows.get(rows)?.push(part);
  }
  const shared = [...byRows.values()].filter((parts) => parts.length > 1 || parts.some(isDashboard));
  return shared.map((parts) => {
    const [first] = parts as [Placed];
    const members = parts.map(({ path }) => path);
    const wholeView = lazy(() => wholeViewOf(first.data ?? first, WHOLE_ROOM / shared.length));
    return { owner: commonPath(members), members, kinds: parts.map(({ content }) => content.kind), wholeView };
  });
}

function isDashboard({ content }: Placed): boolean {
  return content.kind === 'dashboard';
}

async function wholeViewOf(table: Placed, room: number): Promise<unknown> {
  if (table.isLive || (rowsOf(table.content)?.length ?? 0) > MAX_WHOLE_ROWS) return undefined;
  const { view } = await table.view(room);
  const { rows, total } = view as { rows: { cut?: boolean }[]; total: number };
  return rows.length === total && !rows.some(({ cut }) => cut) ? view : undefined;
}

function commonPath([first = '', ...others]: string[]): string {
  const steps = first.split('.');
  const differs = steps.findIndex((step, at) => others.some((path) => path.split('.')[at] !== step));
  return differs < 0 ? first : steps.slice(0, differs).join('.');
}
