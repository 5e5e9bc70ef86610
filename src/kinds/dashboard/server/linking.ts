// Tells a dashboard's view which of its parts filter one another, and which columns get a control.
import type { AnyContent, PartAccess } from '../../../content/kind.ts';
import { readColumn } from '../../../data/arguments.ts';
import type { LinkedTableView } from '../../../protocol/part.ts';
import type { DashboardPayload, DashboardViewData } from '../types.ts';

export async function linkingOf(
  { filters }: DashboardPayload<AnyContent>,
  dashboard: PartAccess,
): Promise<Pick<DashboardViewData, 'linked' | 'filters'>> {
  const linked: LinkedTableView[] = [];
  for (const { members, table, wholeView } of dashboard.linkedTables()) {
    // Each part says for itself that its database cannot be read, and the others are still drawn.
    const { columns = [] } = (await table().catch(() => undefined)) ?? {};
    linked.push({ members, columns, whole: await wholeView() });
  }
  return { ...(linked.length > 0 && { linked }), ...(filters && { filters: await namesOf(filters, dashboard) }) };
}

async function namesOf(filters: string[], { data }: PartAccess): Promise<string[]> {
  if (!data) throw new TypeError('This dashboard has filters, but no data for them. Pass { data } too.');
  const names = ((await data.table().catch(() => undefined))?.columns ?? []).map(({ name }) => name);
  return names.length === 0 ? [] : [...new Set(filters.map((name) => names[readColumn(name, names)] as string))];
}
