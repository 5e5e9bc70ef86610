// Joins a chart's drawing to the parts that it is linked with. Its picks filter them, their filters change its records,
// and they fetch their cubes when the pointer or the focus comes to it.
import { effect } from '@preact/signals';
import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { memo } from '../../../base/kept.ts';
import { clip, count, heading, listWithin, rowLine } from '../../../base/text.ts';
import type { ColumnInfo } from '../../../data/column-info.ts';
import { useHost } from '../../../ui/host.ts';
import { type Clause, type Member, type Membership, useClause, useWaiting } from '../../../ui/linking.ts';
import type { Description, PartLink } from '../../../ui/view-props.ts';
import { type PreparedChart, titleOf } from '../types.ts';
import type { Drawing, LinkedSurroundings } from './drawing.ts';
import { cubeKeys, filtersOf, type LinkKey, type Pick, pickWriter, stepTest } from './picks.ts';
import type { ChartFiltering } from './use-filtered-chart.ts';

/** Marks are read for the notes and the model only once they have stayed the same for this long. */
const READING_REST_MS = 100;
const TOLD_LENGTH = 900;
const MAX_TOLD_MARKS = 100;
const DOES_NOT_FILTER = 'Its marks do not filter the other parts.';
const NO_PICKS: Pick[] = [];

/** The person's picks, but for those on a column that a refresh has taken away, and what a drawing needs to change them. */
export function usePicks(
  membership: Membership | undefined,
  { linkable }: PreparedChart,
  link: PartLink,
): { picks: Pick[]; surroundings: LinkedSurroundings | undefined } {
  const state = link.state<Pick[]>('picks', NO_PICKS);
  const { member, columns = [] } = membership ?? {};
  const picks = useMemo(
    () => state.value.filter(({ key }) => columns.some(({ name }) => name === key.column)),
    [state.value, membership],
  );
  const onPick = (next: Pick[], isDragging: boolean): void => {
    member?.linking.setDragging(isDragging);
    if (JSON.stringify(next) !== JSON.stringify(state.peek())) state.value = next;
  };
  return { picks, surroundings: member && linkable && { fields: linkable.fields, onPick } };
}

interface Linked {
  /** In place of the chart's own. */
  notes?: string[] | undefined;
  /** Changes once other marks have been drawn under those filters. */
  marks?: unknown;
  /** For a picture that is saved, and so leaves the chips behind. */
  caption?(): string;
  fitting?: { isOn: boolean; toggle(): void } | undefined;
}

/** Unless it `isCurrent`, the drawing in the frame is of another chart. */
export function useLinkedDrawing(
  frame: RefObject<HTMLElement | null>,
  { drawing: inFrame, isCurrent }: { drawing?: Drawing | undefined; isCurrent: boolean },
  { chart, filtered, among, membership, isWaiting, error, retry }: ChartFiltering,
  picks: Pick[],
  link: PartLink,
): Linked {
  const member = membership?.member;
  const drawing = isCurrent ? inFrame : undefined;
  const linked = drawing?.linked;
  const fits = link.state<boolean>('fits axes', false);
  const fitsAxes = fits.value;
  useLayoutEffect(() => linked?.showRecords(filtered?.records, fitsAxes), [linked, filtered, fitsAxes]);
  useLayoutEffect(() => linked?.showPicks(picks), [linked, picks]);
  // The last drawing stays in the frame until the next is ready, and takes no new records meanwhile.
  const drawnAmong = useRef(among);
  if (drawing || !inFrame) drawnAmong.current = among;
  useWaiting(member, isWaiting || drawnAmong.current !== among, { error, retry });
  useClause(member, usePicksClause(picks, linked?.keys, membership, link));
  useBrushed(frame, member, linked?.keys);
  const warmUp = (): void => {
    const brushed = member?.linking.brushed.value;
    if (brushed && brushed.member !== member && chart.linkable?.hasCube) linked?.warmUp();
  };
  useLayoutEffect(() => effect(warmUp), [member, linked]);

  const [read, setRead] = useState<{ of: unknown; caveats: string[]; told: Description }>();
  useEffect(() => {
    if (!drawing?.linked || !filtered) return;
    const readMarks = (): void =>
      setRead({ of: filtered, caveats: drawing.linked?.caveats() ?? [], told: describeMarks(chart, drawing) });
    const timer = setTimeout(readMarks, READING_REST_MS);
    return () => clearTimeout(timer);
  }, [drawing, filtered]);

  const told = filtered && read?.of === filtered && !isWaiting ? read.told : undefined;
  useLayoutEffect(() => {
    link.tellLinked('marks', told);
    return () => link.tellLinked('marks', undefined);
  }, [link, told]);

  if (!member) return {};
  const fitting = { isOn: fitsAxes, toggle: () => (fits.value = !fitsAxes) };
  const mute = linked?.keys.length === 0 && !drawing?.empty ? [DOES_NOT_FILTER] : [];
  if (!filtered) return { fitting, notes: [...(chart.notes ?? []), ...mute] };
  const notes = [...new Set([...(chart.linkable?.notes ?? []), ...filtered.notes, ...(read?.caveats ?? []), ...mute])];
  const caption = (): string => {
    const others = [...member.linking.clauses.value].flatMap(([each, { chips }]) => (each === member ? [] : chips));
    return `Filtered by ${others.map(({ label }) => label).join('; ')}.`;
  };
  return { fitting, notes, caption, marks: read };
}

function describeMarks({ spec = {}, doubts = [] }: PreparedChart, drawing: Drawing): Description {
  const { headers, rows } = drawing.grid();
  // The first few of a crowd of marks say nothing of the rest.
  const listed = rows.length > MAX_TOLD_MARKS ? [] : rows;
  const legend = listed.length > 0 ? ` (${rowLine(headers, 60)}):` : '.';
  const first = `Under the other parts' filters, the ${heading('chart', titleOf(spec))} has ${count(rows.length, 'mark')}${legend}`;
  const lead = [...doubts, first].join(' ');
  return (room) =>
    clip(
      listWithin(lead, listed, Math.min(room, TOLD_LENGTH), (row) => rowLine(row, 60)),
      room,
    );
}

function usePicksClause(
  picks: Pick[],
  keys: LinkKey[] | undefined,
  membership: Membership | undefined,
  link: PartLink,
): Clause {
  const { locale = navigator.language } = useHost();
  const state = link.state<Pick[]>('picks', NO_PICKS);
  const writerFor = useMemo(() => memo((column: ColumnInfo) => pickWriter(column, locale)), [locale]);
  return useMemo(() => {
    const chips = picks.map((pick) => ({
      label: writerFor(membership?.columns.find(({ name }) => name === pick.key.column) as ColumnInfo)(pick),
      narrowing: { filters: filtersOf(pick) },
      clear: () => (state.value = state.value.filter((each) => each !== pick)),
    }));
    return { chips, keeps: keys && stepTest(picks, keys) };
  }, [picks, keys, writerFor]);
}

/** Says that this is the chart by whose steps the others are to fetch cubes, and marks the frame once they have them. */
function useBrushed(
  frame: RefObject<HTMLElement | null>,
  member: Member | undefined,
  keys: LinkKey[] | undefined,
): void {
  const wasBrushed = useRef(false);
  useLayoutEffect(() => {
    const [element, by] = [frame.current as HTMLElement, keys && cubeKeys(keys)];
    if (!member || !by) return;
    const { brushed, awaitedCubes } = member.linking;
    const isBrushed = (): boolean => brushed.value?.member === member;
    const come = (): void => {
      if (!isBrushed()) brushed.value = { member, keys: by };
    };
    const go = ({ type }: Event): void => {
      const stays = element.matches(type === 'pointerleave' ? ':focus-within' : ':hover');
      if (isBrushed() && !stays) brushed.value = undefined;
    };
    const listening = new AbortController();
    for (const type of ['pointerenter', 'pointerdown', 'focusin', 'keydown'])
      element.addEventListener(type, come, { capture: type !== 'pointerenter', signal: listening.signal });
    for (const type of ['pointerleave', 'focusout']) element.addEventListener(type, go, listening);
    if (wasBrushed.current || element.matches(':hover')) come();
    // The other parts ask for their cubes as they are drawn again, which is over before the timer ends.
    const stopMarking = effect(() => {
      const isReady = isBrushed() && awaitedCubes.value === 0;
      element.removeAttribute('data-ready');
      const timer = setTimeout(() => element.toggleAttribute('data-ready', isReady));
      return () => clearTimeout(timer);
    });
    return () => {
      listening.abort();
      stopMarking();
      wasBrushed.current = isBrushed();
      if (wasBrushed.current) brushed.value = undefined;
    };
  }, [frame, member, keys]);
}
