// A chart's view: the frame that an engine draws in, its notes, and its tools.
// biome-ignore-all lint/a11y/useSemanticElements: a fieldset is for form controls.

import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { heading, messageOf } from '../../../base/text.ts';
import { Empty, Loading, Problem } from '../../../ui/components.tsx';
import { useNested, type ViewProps } from '../../../ui/view-props.ts';
import { type PreparedChart, titleOf } from '../types.ts';
import { ChartKeyboard } from './keyboard.ts';
import { useDrawing } from './use-drawing.ts';
import './styles.css';
import { useHost } from '../../../ui/host.ts';
import { download } from '../../../ui/requests.ts';
import type { Drawing } from './drawing.ts';

export function ChartView({ view: chart, link }: ViewProps<PreparedChart>): VNode {
  const { spec, problems = [] } = chart;
  const notes = [...(chart.doubts ?? []), ...(chart.notes ?? [])];
  const frame = useRef<HTMLDivElement>(null);
  const { drawing, stage, error } = useDrawing(frame, chart, link);
  const [visited, setVisited] = useState('');
  const last = useRef<ChartKeyboard>(undefined);
  const keyboard = useMemo(
    () => drawing && stage && new ChartKeyboard(drawing, stage, setVisited, last.current),
    [drawing, stage],
  );
  last.current = keyboard;
  const title = titleOf(spec ?? {});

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
      <p class="visually-hidden" role="status">
        {visited}
      </p>
      {problems.length > 0 && <Problem message={problems.join(' ')} />}
      {drawing?.empty && problems.length === 0 && <Empty>This chart has no data.</Empty>}
      {notes.length > 0 && <p class="hint">{notes.join(' ')}</p>}
      {drawing && keyboard && !drawing.empty && <ChartTools drawing={drawing} hint={keyboard.hint} title={title} />}
      {error ? <Problem message={error} /> : spec && !drawing && <Loading />}
    </div>
  );
}

/** The line under a chart: its keys while the keyboard is on it, and the ways to take its data or its picture. */
function ChartTools({ drawing, hint, title }: { drawing: Drawing; hint: string; title: string }): VNode {
  const { offers } = useHost();
  const { GridView } = useNested();
  const [showsData, setShowsData] = useState(false);
  const grid = useMemo(() => showsData && drawing.grid(), [showsData, drawing]);
  const [error, setError] = useState<string>();
  const name = title || 'chart';
  const savers = {
    PNG: async () =>
      download(name, 'png', 'image/png', { blob: (await drawing.toCanvas()).toDataURL().split(',')[1] as string }),
    SVG: async () => download(name, 'svg', 'image/svg+xml', { text: await drawing.toSvg() }),
  };
  const run = (save: () => Promise<void>): Promise<void> =>
    save().then(
      () => setError(undefined),
      (failure: unknown) => setError(messageOf(failure)),
    );
  return (
    <>
      <div class="hint chart-tools">
        <span class="chart-keys">{hint}</span>
        <button type="button" class="link" aria-expanded={showsData} onClick={() => setShowsData(!showsData)}>
          {grid ? 'Hide data' : 'Show data'}
        </button>
        {(offers.download ? Object.entries(savers) : []).map(([format, save]) => (
          <button key={format} type="button" class="link" data-once onClick={() => run(save)}>
            Save {format}
          </button>
        ))}
      </div>
      {error && <Problem message={error} />}
      {grid && <GridView grid={grid} />}
    </>
  );
}
