import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { isOpenable, messageOf, oneLine } from '../../../base/text.ts';
import { loadEngine } from '../../../ui/engines.ts';
import { type Host, useHost } from '../../../ui/host.ts';
import { openLink } from '../../../ui/requests.ts';
import { useSettled } from '../../../ui/use-async.ts';
import { useSize } from '../../../ui/use-size.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import type { Look } from '../look.ts';
import { isChartJs, type PreparedChart, titleOf } from '../types.ts';
import type { ChartEngine, Chosen, Drawing, Memory } from './drawing.ts';
import { selectionOf } from './selection.ts';

interface Drawn {
  drawing?: Drawing;
  /** The element that it is in. */
  stage?: HTMLElement;
  error?: string;
}

/** Draws a chart in `frame`, and again when the width or the theme changes. */
export function useDrawing(frame: RefObject<HTMLElement | null>, chart: PreparedChart, link: PartLink): Drawn {
  const host = useHost();
  const { width: current } = useSize(frame);
  const width = useSettled(current, 100) || current;
  const colors = useLook(frame, host);
  const selectable = host.offers.modelContext || link.hasActions;
  const [drawn, setDrawn] = useState<Drawn>({});
  // Each drawing waits for the one before it to leave its state in the memory.
  const kept = useMemo(() => ({ memory: { picked: new Set() } as Memory, ended: Promise.resolve() }), [chart]);

  useLayoutEffect(() => {
    const { spec, zone, isReduced = false } = chart;
    if (!spec || width === 0 || !colors) return;
    // The old drawing stays until the new one is ready, so the height does not jump.
    const stage = document.createElement('div');
    let wanted = true;
    const onSelect = (chosen: Chosen | undefined): unknown =>
      wanted && link.select(chosen && selectionOf(chosen, titleOf(spec)));
    const onLink = (url: string): unknown =>
      isOpenable(url) &&
      openLink(url).catch((failure: unknown) => setDrawn((before) => ({ ...before, error: messageOf(failure) })));
    const surroundings = {
      look: JSON.parse(colors),
      locale: host.locale,
      width,
      zone,
      isReduced,
      memory: kept.memory,
      onSelect: selectable ? onSelect : undefined,
      onLink,
    };
    const engine = loadEngine<ChartEngine>(isChartJs(spec) ? 'chartjs' : 'vega');
    const drawing = kept.ended.then(async () => (await engine).draw(stage, spec, surroundings));
    drawing.then(
      (next) => {
        if (!wanted) return;
        frame.current?.replaceChildren(stage);
        setDrawn({ drawing: next, stage });
      },
      (failure: unknown) =>
        wanted && setDrawn({ error: `This chart could not be drawn: ${oneLine(messageOf(failure), 400)}` }),
    );
    return () => {
      wanted = false;
      kept.ended = drawing.then(
        (old) => old.destroy(),
        () => {},
      );
    };
  }, [frame, chart, link, width, colors, host.locale, selectable, kept]);
  return drawn;
}

/** The page's colours and font as JSON, so that a chart is drawn again only when they really change. */
function useLook(frame: RefObject<HTMLElement | null>, host: Host): string | undefined {
  const [look, setLook] = useState<string>();
  useLayoutEffect(() => {
    // styles.css parks each colour on a property that resolves it.
    const style = getComputedStyle(frame.current as Element);
    const {
      color: text,
      borderTopColor: muted,
      borderLeftColor: line,
      borderRightColor: surface,
      fontFamily: font,
    } = style;
    setLook(JSON.stringify({ dark: host.theme === 'dark', font, text, muted, line, surface } satisfies Look));
  }, [frame, host]);
  return look;
}
