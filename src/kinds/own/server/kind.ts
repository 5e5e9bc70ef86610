import type { Kind } from '../../../content/kind.ts';
import { json } from '../../json/server/kind.ts';
import type { JsonPayload } from '../../json/types.ts';
import type { OwnContent, OwnViewData } from '../types.ts';

const asJson = ({ data }: OwnContent): JsonPayload => ({ value: data });
const { grid, tableAt, read } = json as Required<typeof json>;

/** All that needs no registration, so that a stored result opens on any server. The model reads the data as JSON. */
export const anyOwnKind: Omit<Kind<OwnContent, OwnViewData>, 'parse' | 'summarize'> = {
  keys: ['data', 'title'],
  own: true,
  grid: (payload, part) => grid(asJson(payload), part),
  tableAt: (payload, ...rest) => tableAt(asJson(payload), ...rest),
  read: (payload, ...rest) => read(asJson(payload), ...rest),
  view: ({ kind, data, title }, _room, { zones }) => ({ own: kind, data, title, timeZone: zones.timeZone }),
};
