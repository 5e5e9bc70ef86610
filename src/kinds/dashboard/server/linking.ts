// Tells a dashboard's view and the model which of its parts filter one another, and which columns get a control.

import type { Fields } from '../../../base/intake.ts';
import { clip, commaList, count } from '../../../base/text.ts';
import type { AnyContent, PartAccess } from '../../../content/kind.ts';
import { rowsOf } from '../../../content/links.ts';
import { readColumn, readCount } from '../../../data/arguments.ts';
import { shownName } from '../../../data/column-info.ts';
import { typeText } from '../../../data/messages.ts';
import { barPage } from '../pages.ts';
import type { CountedTable, DashboardPayload, DashboardViewData } from '../types.ts';

export async function linkingOf(
  { filters }: DashboardPayload<AnyContent>,
  dashboard: PartAccess,
): Promise<Pick<DashboardViewData, 'linked' | 'filters'>> {
  const linked: CountedTable[] = [];
  for (const { members, table, wholeView } of dashboard.linkedTables()) {
    // Each part says for itself that its database cannot be read, and the others are still drawn.
    const source = await table().catch(() => undefined);
    const rows = source?.live ? undefined : await source?.count();
    linked.push({ members, columns: source?.columns ?? [], rows, whole: await wholeView() });
  }
  return {
    ...(linked.length > 0 && { linked }),
    ...(filters && { filters: { names: await namesOf(filters, dashboard), path: dashboard.path } }),
  };
}

async function namesOf(filters: string[], { data }: PartAccess): Promise<string[]> {
  if (!data) throw new TypeError('This dashboard has filters, but no data for them. Pass { data } too.');
  const names = ((await data.table().catch(() => undefined))?.columns ?? []).map(({ name }) => name);
  return names.length === 0 ? [] : [...new Set(filters.map((name) => names[readColumn(name, names)] as string))];
}

/** `table` is the index of a table that the dashboard links. Without it, the request is about its `data`. */
export async function answerBar(
  request: Fields,
  dashboard: PartAccess,
  signal: AbortSignal | undefined,
): Promise<unknown> {
  const asked = request.table == null ? dashboard.data : dashboard.linkedTables()[readCount('table', request.table, 0)];
  if (!asked) throw new RangeError('This dashboard has no such table to filter.');
  return barPage(await asked.table(), request, dashboard.zones, { signal });
}

/** Sentences for the summary, in at most `room` characters. They are empty for a dashboard that links nothing. */
export async function describeLinking(
  payload: DashboardPayload<AnyContent>,
  room: number,
  dashboard: PartAccess,
): Promise<string> {
  const { filters, data, components } = payload;
  const own = dashboard.linkedTables();
  const sentences = own.flatMap(({ members }) => {
    const parts = members.filter((path) => path !== dashboard.path);
    return parts.length > 1 ? `Parts ${commaList(parts)} are linked: the person's picks in one filter the others.` : [];
  });
  const names = filters ? await namesOf(filters, dashboard) : [];
  if (names.length > 0)
    sentences.push(`It has filter controls for ${commaList(names.map((name) => shownName(name, 40)))}.`);
  const ownsData = own.some(({ members }) => members.includes(dashboard.path));
  const source =
    data && ownsData && !showsTable(components, data) && (await dashboard.data?.table().catch(() => undefined));
  if (source) {
    const size = source.live ? 'stays in a database' : `has ${count(await source.count(), 'row')}`;
    const columns = source.columns.map((column) => `${shownName(column.name, 40)}: ${typeText(column)}`);
    sentences.push(`Its data ${size}. Columns: ${columns.join('; ')}.`);
  }
  return clip(sentences.join(' '), room);
}

function showsTable(parts: readonly AnyContent[], data: AnyContent): boolean {
  return parts.some((part) =>
    part.kind === 'dashboard'
      ? showsTable((part as AnyContent & DashboardPayload<AnyContent>).components, data)
      : rowsOf(part) === rowsOf(data),
  );
}
