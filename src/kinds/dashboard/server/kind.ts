import { jsonLength } from '../../../base/json-length.ts';
import { count, heading, listWithin } from '../../../base/text.ts';
import type { AnyContent, Kind } from '../../../content/kind.ts';
import { shareRoom } from '../../../content/share-room.ts';
import { MAX_SPAN } from '../../../protocol/part.ts';
import type { DashboardPayload, DashboardViewData } from '../types.ts';

const MAX_COMPONENTS = 10_000;
const MAX_DEPTH = 8;
const LEAST_SUMMARY_ROOM = 120;

export const dashboard: Kind<DashboardPayload<AnyContent>, DashboardViewData> = {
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

  summarize({ components, title }, room, summarizePart) {
    const first = `${heading('Dashboard', title)}: ${count(components.length, 'part')}.`;
    let left = room - first.length;
    return listWithin(first, components, room, (_, index) => {
      const label = `Part ${index}: `;
      const share = Math.max(LEAST_SUMMARY_ROOM, Math.floor(left / (components.length - index)));
      const line = label + summarizePart(index, share - label.length - 1);
      left -= line.length + 1;
      return line;
    });
  },

  grid: ({ components }) => ({
    headers: ['part', 'kind', 'title'],
    rows: components.map((part, index) => [index, part.kind, ('title' in part && (part.title as string)) || null]),
  }),

  view({ components, title, columns }, room, viewPart) {
    const left = room - jsonLength({ title, columns, parts: [] }, room);
    return { title, columns, parts: shareRoom(components.length, left, viewPart) };
  },

  parts: ({ components }) => components,
};

function depthOf(part: AnyContent): number {
  if (part.kind !== 'dashboard') return 0;
  return 1 + Math.max(0, ...(part as AnyContent & DashboardPayload<AnyContent>).components.map(depthOf));
}
