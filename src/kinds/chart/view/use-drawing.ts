// Has an engine draw a chart, and puts each new drawing in place of the last once it is ready.
import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { isOpenable, messageOf, oneLine } from '../../../base/text.ts';
import { useSettled } from '../../../ui/async.ts';
import { loadEngine } from '../../../ui/engines.ts';
import { type Host, useHost } from '../../../ui/host.ts';
import { openLink } from '../../../ui/requests.ts';
import { useOutdated } from '../../../ui/use-handover.ts';
import { useSize } from '../../../ui/use-size.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import type { Look } from '../look.ts';
import { isChartJs, type PreparedChart, titleOf } from '../types.ts';
import {
  type ChartEngine,
  type Chosen,
  type Drawing,
  type LinkedSurroundings,
  type Memory,
  painted,
} from './drawing.ts';
import { selectionOf } from './selection.ts';

const TOUCHES = ['pointerdown', 'click', 'keydown', 'input', 'wheel'];
/** What a line of notes or of actions takes under a chart, with the page's margin. */
const ROOM_BELOW = 72;

interface Drawn {
  /** The chart that the drawing is of. */
  chart?: PreparedChart;
  drawing?: Drawing;
  /** The element that it is in. */
  stage?: HTMLElement;
  error?: string;
}

/** Draws a chart in `frame`, and again when the data, the width or the theme changes. */
export function useDrawing(
  frame: RefObject<HTMLElement | null>,
  given: PreparedChart,
  link: PartLink,
  linked: LinkedSurroundings | undefined,
): Drawn & { isCurrent: boolean; legendChanges: string } {
  const chart = useUntilChanged(given);
  const isOfChartJs = chart.spec !== undefined && isChartJs(chart.spec);
  const host = useHost();
  const { width: current } = useSize(frame);
  const width = useSettled(current, 100) || current;
  const height = useHeightToFill(frame, host);
  const colors = useLook(frame, host);
  const isTouched = useTouched(frame);
  const selectable = host.offers.modelContext || link.hasActions;
  const [drawn, setDrawn] = useState<Drawn>({});
  const [legendChanges, setLegendChanges] = useState('');
  useOutdated(link, drawn.drawing !== undefined && drawn.chart !== chart);
  // Each drawing waits for the one before it to leave its state in the memory.
  const kept = useMemo(
    () => ({ memory: { picked: new Set() } as Memory, ended: Promise.resolve(), chart }),
    [isOfChartJs],
  );

  /** What was drawn before a refresh must not pass for its data. */
  function clear(error?: string): void {
    frame.current?.replaceChildren();
    link.select(undefined);
    setDrawn({ error });
  }

  useLayoutEffect(() => {
    const { spec, zone, isReduced = false } = chart;
    if (!spec) clear();
    if (!spec || width === 0 || !colors) return;
    // The old drawing stays until the new one is ready, so the height does not jump.
    const stage = document.createElement('div');
    let wanted = true;
    const onSelect = (chosen: Chosen | undefined): unknown =>
      wanted && link.select(chosen && selectionOf(chosen, titleOf(spec), isTouched.current, chart.doubts));
    const showError = (error?: string): void => setDrawn((before) => ({ ...before, error }));
    const onLink = (url: string): void => {
      if (!isOpenable(url)) return;
      showError(undefined);
      openLink(url).catch((failure: unknown) => showError(messageOf(failure)));
    };
    const surroundings = {
      look: JSON.parse(colors),
      locale: host.locale ?? navigator.language,
      width,
      height,
      zone,
      isReduced,
      memory: kept.memory,
      onSelect: selectable ? onSelect : undefined,
      onLegend: (changes: string): unknown => wanted && setLegendChanges(changes),
      onLink,
      linked,
    };
    const engine = loadEngine<ChartEngine>(isOfChartJs ? 'chartjs' : 'vega');
    const drawing = kept.ended.then(async () => {
      kept.memory.isOfOtherData = kept.chart !== chart;
      const next = await (await engine).draw(stage, spec, surroundings);
      kept.chart = chart;
      return next;
    });
    drawing.then(
      (next) => {
        if (!wanted) return;
        replaceKeepingFocus(frame.current, stage);
        setDrawn({ chart, drawing: next, stage });
      },
      (failure: unknown) => wanted && clear(`This chart could not be drawn: ${oneLine(messageOf(failure), 400)}`),
    );
    return () => {
      wanted = false;
      kept.ended = drawing.then(
        (old) => old.destroy(),
        () => {},
      );
    };
  }, [frame, chart, width, height, colors, host.locale, selectable, kept, linked !== undefined]);
  return { ...drawn, isCurrent: drawn.chart === chart, legendChanges: isOfChartJs ? legendChanges : '' };
}

/** In fullscreen, a chart that is the only part, or the only one in its tab, takes the rest of the screen. */
function useHeightToFill(frame: RefObject<HTMLElement | null>, { fullscreen }: Host): number | undefined {
  const [height, setHeight] = useState<number>();
  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    const isNested = element.matches('[data-kind] :not(.tab-panel) > [data-kind] *, [data-kind] > [data-kind] *');
    if (!fullscreen || isNested) return setHeight(undefined);
    const measure = (): void => setHeight(innerHeight - element.getBoundingClientRect().top - scrollY - ROOM_BELOW);
    measure();
    addEventListener('resize', measure);
    return () => removeEventListener('resize', measure);
  }, [frame, fullscreen]);
  return useSettled(height, 100);
}

/** Whether the person has pressed or changed anything in the element. */
function useTouched(frame: RefObject<HTMLElement | null>): { current: boolean } {
  const isTouched = useRef(false);
  useLayoutEffect(() => {
    const touch = (): void => {
      isTouched.current = true;
    };
    for (const type of TOUCHES) frame.current?.addEventListener(type, touch, { capture: true, passive: true });
  }, [frame]);
  return isTouched;
}

/** A refresh that gives the same chart draws nothing, and so leaves a tooltip where it is. */
function useUntilChanged(chart: PreparedChart): PreparedChart {
  const last = useRef(chart);
  last.current = useMemo(
    () => (chart === last.current || JSON.stringify(chart) === JSON.stringify(last.current) ? last.current : chart),
    [chart],
  );
  return last.current;
}

/** A spec's sliders and menus are part of its drawing. */
function replaceKeepingFocus(frame: HTMLElement | null, stage: HTMLElement): void {
  const controls = (): HTMLElement[] => [...(frame?.querySelectorAll<HTMLElement>('input, select') ?? [])];
  const focused = controls().indexOf(document.activeElement as HTMLElement);
  frame?.replaceChildren(stage);
  controls()[focused]?.focus({ preventScroll: true });
}

/** The page's colours and font as JSON, so that a chart is drawn again only when they really change. */
function useLook(frame: RefObject<HTMLElement | null>, host: Host): string | undefined {
  const [look, setLook] = useState<string>();
  useLayoutEffect(() => {
    // styles.css parks each colour on a property that resolves it.
    const style = getComputedStyle(frame.current as Element);
    const { color, borderTopColor, borderLeftColor, borderRightColor, fontFamily: font } = style;
    const dark = host.theme === 'dark';
    const surface = painted(dark ? 'black' : 'white', borderRightColor);
    const [text, muted, line] = [
      painted(surface, color),
      painted(surface, borderTopColor),
      painted(surface, borderLeftColor),
    ];
    setLook(JSON.stringify({ dark, font, text, muted, line, surface } satisfies Look));
  }, [frame, host]);
  return look;
}
