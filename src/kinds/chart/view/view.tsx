// biome-ignore-all lint/a11y/useSemanticElements: a fieldset is for form controls.

import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { JsonObject } from '../../../base/json.ts';
import { isObject } from '../../../base/json.ts';
import { heading, isOpenable, listWithin, messageOf, oneLine } from '../../../base/text.ts';
import { Empty, Loading, Problem } from '../../../ui/components.tsx';
import { loadEngine } from '../../../ui/engines.ts';
import { useHost } from '../../../ui/host.ts';
import { openLink } from '../../../ui/requests.ts';
import { useSettled } from '../../../ui/use-async.ts';
import { useSize } from '../../../ui/use-size.ts';
import type { Selection, ViewProps } from '../../../ui/view-props.ts';
import type { Look } from '../look.ts';
import type { ChartViewData } from '../types.ts';
import { isChartJs, titleOf } from '../types.ts';
import type { ChartEngine } from './drawing.ts';
import { ChartKeyboard } from './keyboard.ts';
import './styles.css';

export function ChartView({ view: { spec }, link }: ViewProps<ChartViewData>): VNode {
  const host = useHost();
  const frame = useRef<HTMLDivElement>(null);
  const { width: current } = useSize(frame);
  const width = useSettled(current, 100) || current;
  const [{ keyboard, empty, error }, setState] = useState<{
    keyboard?: ChartKeyboard;
    empty?: boolean;
    error?: string;
  }>({});
  const [visited, setVisited] = useState('');
  const selectable = host.offers.modelContext || link.hasActions;
  const title = titleOf(spec);
  const colors = useLook(frame, host);

  useLayoutEffect(() => {
    if (width === 0 || !colors) return;
    // The old drawing stays until the new one is ready, so the height does not jump.
    const stage = document.createElement('div');
    let wanted = true;
    const surroundings = {
      look: JSON.parse(colors),
      width,
      onSelect: selectable
        ? (fields: JsonObject | undefined) => link.select(fields && describe(fields, title))
        : undefined,
      onLink: (url: string) =>
        isOpenable(url) &&
        openLink(url).catch((failure: unknown) => setState((before) => ({ ...before, error: messageOf(failure) }))),
    };
    const drawn = loadEngine<ChartEngine>(isChartJs(spec) ? 'chartjs' : 'vega').then((engine) =>
      engine.draw(stage, spec, surroundings),
    );
    drawn.then(
      (next) => {
        if (!wanted) return;
        frame.current?.replaceChildren(stage);
        setState({ keyboard: new ChartKeyboard(next, stage, setVisited), empty: next.empty });
      },
      (failure: unknown) =>
        wanted && setState({ error: `This chart could not be drawn: ${oneLine(messageOf(failure), 400)}` }),
    );
    return () => {
      wanted = false;
      link.select(undefined);
      drawn.then((old) => old.destroy()).catch(() => {});
    };
  }, [spec, link, width, colors, selectable, title]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target === frame.current && keyboard?.press(event)) event.preventDefault();
  }

  return (
    <div class="chart stack">
      <div
        ref={frame}
        class="chart-frame"
        role="group"
        tabIndex={keyboard ? 0 : undefined}
        aria-label={heading('Chart', title)}
        onKeyDown={onKeyDown}
        onBlur={() => keyboard?.leave()}
      />
      <p class="hint chart-keys">{keyboard?.hint}</p>
      <p class="visually-hidden" role="status">
        {visited}
      </p>
      {empty && <Empty>This chart has no data.</Empty>}
      {error ? <Problem message={error} /> : !keyboard && <Loading />}
    </div>
  );
}

/** The page's colours and font as JSON, so that a chart is drawn again only when they really change. */
function useLook(frame: { current: HTMLElement | null }, host: ReturnType<typeof useHost>): string | undefined {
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

function describe(fields: JsonObject, title: string): Selection {
  const first = `The person selected in the ${heading('chart', title)}:`;
  const description = listWithin(first, Object.entries(fields), 1_500, ([field, chosen]) => {
    const values = isObject(chosen)
      ? `from ${oneLine(chosen.from ?? null, 60)} to ${oneLine(chosen.to ?? null, 60)}`
      : oneLine(chosen, 600);
    return `- ${oneLine(field, 60)}: ${values}`;
  });
  return { description, items: [fields] };
}
