// The server's half of a dashboard. It shares the room for the summary and the view among its parts.
import type { JsonObject } from '../../../base/json.ts';
import { jsonLength } from '../../../base/json-length.ts';
import { clip, count, heading, listWithin } from '../../../base/text.ts';
import type { AnyContent, Kind } from '../../../content/kind.ts';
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

  async summarize({ components, title }, room, parent) {
    const first = `${heading('Dashboard', title)}: ${count(components.length, 'part')}.`;
    const lines: string[] = [];
    for (let left = room - first.length; lines.length < components.length && left >= 0; ) {
      const label = `Part ${lines.length}: `;
      const share = Math.max(LEAST_SUMMARY_ROOM, Math.floor(left / (components.length - lines.length)));
      const line = label + (await parent.summarizeChild(lines.length, share - label.length - 1));
      left -= line.length + 1;
      lines.push(line);
    }
    return listWithin(first, components, room, (_, index) => lines[index] ?? '');
  },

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

function titleOfPart(part: AnyContent): string {
  const { title, spec } = part as AnyContent & { title?: string; spec?: JsonObject };
  return title ?? (spec ? titleOf(spec) : '');
}

function depthOf(part: AnyContent): number {
  if (part.kind !== 'dashboard') return 0;
  return 1 + Math.max(0, ...(part as AnyContent & DashboardPayload<AnyContent>).components.map(depthOf));
}
