// Fetches a pivot's figures as its layout and the filters change, and says what the model and an export get of them.
import { useMemo, useRef } from 'preact/hooks';
import type { JsonObject } from '../../../base/json.ts';
import { count, heading } from '../../../base/text.ts';
import { withColumns } from '../../../data/figures.ts';
import { type Narrowing, narrows } from '../../../data/narrowing.ts';
import { useAsync } from '../../../ui/async.ts';
import { withReadCall } from '../../../ui/describe-picks.ts';
import { loadEngine } from '../../../ui/engines.ts';
import type { Description } from '../../../ui/view-props.ts';
import type * as Engine from '../../table/view/engines/table.ts';
import type { TableData } from '../../table/view/rows.ts';
import type { PageSource } from '../../table/view/source.ts';
import { type Arranged, arrange } from '../arrange.ts';
import { flatten, nameText, pivotText } from '../flat.ts';
import type { Pivot } from '../types.ts';
import type { PivotChoosing } from './choices.ts';

export interface ShownPivot {
  pivot: Pivot;
  arranged: Arranged;
  /** Keeps the rows that it is of. */
  among: Narrowing;
}

export interface PivotFigures {
  /** The last figures stay until the next are here. */
  shown: ShownPivot | undefined;
  /** They are not those that are asked for, which are either awaited or have failed. */
  isStale: boolean;
  error: string | undefined;
  retry(): void;
}

type Answered = Omit<ShownPivot, 'arranged'> & { request: string; source: PageSource };

export function usePivotFigures({ view, source }: TableData, choosing: PivotChoosing, among: Narrowing): PivotFigures {
  const { spec, folds, hasFirstLayout, isOpened } = choosing;
  const request = JSON.stringify({
    ...among,
    pivot: { rows: spec?.rows, columns: spec?.columns, values: spec?.values },
  });
  const last = useRef<Answered>(undefined);
  const isAnswered = (): boolean => last.current?.request === request && last.current.source === source;
  const sent = hasFirstLayout && !narrows(among) && view.pivot?.figures;
  if (!spec) last.current = undefined;
  else if (sent && !isAnswered()) last.current = { pivot: sent, among, request, source };

  const mustAsk = spec !== undefined && !isOpened && !isAnswered();
  const ask = useMemo(() => {
    if (!mustAsk) return undefined;
    return async (signal: AbortSignal): Promise<Answered> => {
      return { pivot: await source<Pivot>(JSON.parse(request), signal), among, request, source };
    };
  }, [mustAsk, request, source]);
  const { value, error, retry } = useAsync(ask);
  if (value) last.current = value;

  const answered = last.current;
  const shown = useMemo(() => {
    if (!answered || !spec) return undefined;
    const except = { rows: new Set(folds?.rows?.except), columns: new Set(folds?.columns?.except) };
    const arranged = arrange(
      answered.pivot,
      spec,
      (axis, names) => Boolean(folds?.[axis]?.isCollapsed) !== except[axis].has(JSON.stringify(names)),
    );
    return { ...answered, arranged };
  }, [answered, spec, folds]);
  return { shown, isStale: spec !== undefined && !isOpened && !isAnswered(), error, retry };
}

/** Tells the model what the pivot shows, with the call that gives its cells. Nothing while it is as the author made it. */
export function describePivot(
  { pivot, arranged, among }: ShownPivot,
  { spec, picked, filters, isChanged }: PivotChoosing,
  { view, link }: TableData,
): Description | undefined {
  if (!isChanged && !picked && !narrows(among)) return undefined;
  const { rows, columns, values } = pivot.layout;
  const { column = [], value = 0, descending } = spec?.sort ?? {};
  const sortedBy = [arranged.values[value]?.label, ...column.map(nameText)].join(' in ');
  const subject = view.pivot ? `the ${heading('pivot', view.title)}` : `the ${heading('table', view.title)} as a pivot`;
  const sentences = [
    `The person sees ${subject} of ${count(pivot.matched, 'row')}: ${pivotText(pivot, arranged.values)}.`,
    picked &&
      `They picked ${picked.label}${filters.length > 0 ? `, whose filters are ${JSON.stringify(filters)}` : ''}.`,
    arranged.sortedBy !== undefined && `It is sorted by ${sortedBy}${descending ? ', descending' : ''}.`,
    rows.length + columns.length > 0 && 'A total has fewer keys in groupBy.',
  ];
  const figures = values.map((figure) => withColumns(figure, String));
  // Two values may be one figure in two formats, which a question cannot have twice.
  const aggregate = [...new Map(figures.map((figure) => [JSON.stringify(figure), figure])).values()];
  const question = { ...among, groupBy: [...rows, ...columns], aggregate };
  return withReadCall(sentences.filter(Boolean).join(' '), link.address, question as JsonObject);
}

/** What an export asks, and of whom. It has all pages of the pivot, as that is sorted and collapsed. */
export function pivotExport(
  { shown, isStale }: PivotFigures,
  { spec, folds }: PivotChoosing,
): { source: PageSource; request: JsonObject | undefined } {
  const source: PageSource = async <Answer>() => {
    const { csvOfRows } = await loadEngine<typeof Engine>('table');
    const { pivot, arranged } = shown as ShownPivot;
    const { columns, rows } = flatten(pivot, arranged);
    return { text: csvOfRows(columns, rows) } as Answer;
  };
  // The request only tells one export from another, so that text to copy goes when the pivot changes.
  return { source, request: shown && !isStale ? { of: JSON.stringify([spec, folds, shown.among]) } : undefined };
}
