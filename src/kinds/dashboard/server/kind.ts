// The server's half of a dashboard. It shares the room for the summary and the view among its parts.
import type { JsonObject } from '../../../base/json.ts';
import { jsonLength } from '../../../base/json-length.ts';
import { clip, count, heading, listWithin } from '../../../base/text.ts';
import type { AnyContent, Kind, PartAccess } from '../../../content/kind.ts';
import { shareRoom } from '../../../content/parts.ts';
import { MAX_SPAN } from '../../../protocol/part.ts';
import { titleOf } from '../../chart/types.ts';
import type { DashboardPayload, DashboardViewData } from '../types.ts';

const MAX_COMPONENTS = 10_000;
const MAX_DEPTH = 8;
const LEAST_SUMMARY_ROOM = 120;
const TITLE_LENGTH = 200;

export const dashboard: Kind<DashboardPayload<AnyContent>, DashboardViewData> = {
  keys: ['components', 'title', 'columns'],
  parse(fields, intake) {
    const component = (value: unknown): AnyContent => {
      const part = intake.part(value);
      if (depthOf(part) >= MAX_DEPTH) intake.fail(`dashboards nest deeper than the limit of ${MAX_DEPTH} levels`);
      return part;
    };
    return {
      components: intake.required(fields, 'components', (value) =>
        intake.boundedList(value, MAX_COMPONENTS, 'component', component),
      ),
      ...intake.optional(fields, 'title', intake.string),
      ...intake.optional(fields, 'columns', (value) => intake.integer(value, 1, MAX_SPAN)),
    };
  },

  summarize,

  grid: ({ components }) => ({
    headers: ['part', 'kind', 'title'],
    rows: components.map((part, index) => [index, part.kind, titleOfPart(part) || null]),
  }),

  async view({ components, title, columns }, room, parent) {
    const frame = { title, columns, titles: components.map((part) => clip(titleOfPart(part), TITLE_LENGTH)) };
    const left = room - jsonLength({ ...frame, parts: [] }, room);
    return { ...frame, parts: await shareRoom(components.length, left, parent) };
  },

  parts: ({ components }) => components,
};

/** Each part in turn gets an even share of what is left, so that room which one does not use goes to the others. */
async function summarize(
  { components, title }: DashboardPayload<AnyContent>,
  room: number,
  parent: PartAccess,
): Promise<string> {
  const first = `${heading('Dashboard', title)}: ${count(components.length, 'part')}.`;
  const lines: string[] = [];
  let left = room - first.length;
  /** Gives the part `more` characters than it has, and tells whether it had a use for much of them. */
  const offer = async (index: number, more: number): Promise<boolean> => {
    const [label, had] = [`Part ${index}: `, lines[index]?.length ?? -1];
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

function titleOfPart(part: AnyContent): string {
  const { title, spec } = part as AnyContent & { title?: string; spec?: JsonObject };
  return title ?? (spec ? titleOf(spec) : '');
}

function depthOf(part: AnyContent): number {
  if (part.kind !== 'dashboard') return 0;
  return 1 + Math.max(0, ...(part as AnyContent & DashboardPayload<AnyContent>).components.map(depthOf));
}
