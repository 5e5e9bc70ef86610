// The server's half of a dashboard. It shares the room for the summary and the view among its parts.
import { jsonLength } from '../../../base/json-length.ts';
import { count, heading, listWithin } from '../../../base/text.ts';
import type { AnyContent, Kind, PartAccess } from '../../../content/kind.ts';
import { shareRoom } from '../../../content/parts.ts';
import { MAX_SPAN } from '../../../protocol/part.ts';
import type { DashboardPayload, DashboardViewData } from '../types.ts';
import { answerBar, describeLinking, linkingOf } from './linking.ts';
import { shortTitleOf, tabNames, titleOfPart } from './names.ts';

const MAX_COMPONENTS = 10_000;
const MAX_DEPTH = 8;
const MAX_FILTERS = 12;
const LEAST_SUMMARY_ROOM = 120;

export const dashboard: Kind<DashboardPayload<AnyContent>, DashboardViewData> = {
  keys: ['components', 'title', 'columns', 'layout', 'data', 'filters'],
  parse(fields, intake) {
    const component = (value: unknown): AnyContent => {
      const part = intake.part(value);
      if (depthOf(part) >= MAX_DEPTH) intake.fail(`dashboards nest deeper than the limit of ${MAX_DEPTH} levels`);
      return part;
    };
    const layout = (value: unknown): 'grid' | 'tabs' =>
      value === 'grid' || value === 'tabs' ? value : intake.expected('"grid" or "tabs"', value);
    const own = intake.optional(fields, 'data', (value) => intake.table(value));
    return {
      components: intake.required(fields, 'components', (value) =>
        intake.lending(own.data, () => intake.boundedList(value, MAX_COMPONENTS, 'component', component)),
      ),
      ...own,
      ...intake.optional(fields, 'filters', (value) => intake.boundedList(value, MAX_FILTERS, 'filter', intake.label)),
      ...intake.optional(fields, 'title', intake.string),
      ...intake.optional(fields, 'columns', (value) => intake.integer(value, 1, MAX_SPAN)),
      ...intake.optional(fields, 'layout', layout),
    };
  },

  summarize,

  grid(payload) {
    const tabs = tabsOf(payload);
    return {
      headers: ['part', 'kind', tabs ? 'tab' : 'title'],
      rows: payload.components.map((part, index) => [index, part.kind, tabs?.[index] ?? (titleOfPart(part) || null)]),
    };
  },

  async view(payload, room, parent) {
    const { components, title, columns } = payload;
    const names = { titles: components.map(shortTitleOf), tabs: tabsOf(payload) };
    const frame = { title, columns, ...names, ...(await linkingOf(payload, parent)) };
    const left = room - jsonLength({ ...frame, parts: [] }, room);
    return { ...frame, parts: await shareRoom(components.length, left, parent) };
  },

  page: (_, request, part, signal) => answerBar(request, part, signal),

  parts: ({ components }) => components,
  withParts: (payload, components) => ({ ...payload, components }),
  data: ({ data }) => data,
  takesData: ({ data, filters }) => filters !== undefined && data === undefined,
  columnsUsed: ({ filters = [] }) => filters,
};

/** Each part in turn gets an even share of what is left, so that room which one does not use goes to the others. */
async function summarize(payload: DashboardPayload<AnyContent>, room: number, parent: PartAccess): Promise<string> {
  const { components, title } = payload;
  const tabs = tabsOf(payload);
  const layout = tabs ? ' in tabs. The person sees one at a time, starting with part 0' : '';
  const linking = await describeLinking(payload, Math.floor(room / 3), parent);
  const first = `${heading('Dashboard', title)}: ${count(components.length, 'part')}${layout}.${linking && ` ${linking}`}`;
  // A part's own summary gives its title, so only a tab with another name needs naming.
  const labelOf = (index: number): string => {
    const tab = tabs?.[index];
    const isNamed = tab === undefined || tab === shortTitleOf(components[index] as AnyContent);
    return `Part ${index}${isNamed ? '' : ` (${heading('tab', tab)})`}: `;
  };
  const lines: string[] = [];
  let left = room - first.length;
  /** Gives the part `more` characters than it has, and tells whether it had a use for much of them. */
  const offer = async (index: number, more: number): Promise<boolean> => {
    const [label, had] = [labelOf(index), lines[index]?.length ?? -1];
    const line = label + (await parent.summarizeChild(index, had + more - label.length));
    lines[index] = line;
    left -= line.length - had;
    return line.length - had > more / 2;
  };

  const needs = components.slice(0, Math.max(0, Math.floor(left / LEAST_SUMMARY_ROOM))).map(needOf);
  const turns = [...needs.keys()].sort((one, other) => (needs[one] as number) - (needs[other] as number));
  const isCrowded = turns.length < components.length;
  const cramped: number[] = [];
  for (const [turn, index] of turns.entries()) {
    const share = isCrowded ? LEAST_SUMMARY_ROOM : Math.floor(left / (turns.length - turn));
    if ((await offer(index, share)) && needs[index] === 0) cramped.push(index);
  }
  while (lines.length < components.length && left >= 0) await offer(lines.length, LEAST_SUMMARY_ROOM);
  for (const [turn, index] of cramped.entries()) {
    if (left >= LEAST_SUMMARY_ROOM) await offer(index, Math.floor(left / (cramped.length - turn)));
  }
  return listWithin(first, components, room, (_, index) => lines[index] ?? '');
}

/**
 * Tables can fill any room, so they take their turns last, and the largest last of all. They take only one, since a
 * second would ask a database again. Any other part has 0, and may get a second turn if room is left.
 */
function needOf(part: AnyContent): number {
  if (part.kind === 'dashboard' || part.staysIn) return Number.MAX_SAFE_INTEGER;
  if (part.kind !== 'table') return 0;
  const { headers, rows } = part as AnyContent & { headers: string[]; rows: { length: number } };
  return 1 + headers.length * rows.length;
}

/** The names of the tabs. Nothing for a grid, or where there is no part to have a tab. */
function tabsOf({ components, layout }: DashboardPayload<AnyContent>): string[] | undefined {
  return layout === 'tabs' && components.length > 0 ? tabNames(components) : undefined;
}

function depthOf(part: AnyContent): number {
  if (part.kind !== 'dashboard') return 0;
  return 1 + Math.max(0, ...(part as AnyContent & DashboardPayload<AnyContent>).components.map(depthOf));
}
