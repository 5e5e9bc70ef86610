// biome-ignore-all lint/a11y/useSemanticElements: a fieldset is for form controls.

import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { heading } from '../../../base/text.ts';
import { Empty, Loading, Problem } from '../../../ui/components.tsx';
import type { ViewProps } from '../../../ui/view-props.ts';
import { type PreparedChart, titleOf } from '../types.ts';
import { ChartKeyboard } from './keyboard.ts';
import { ChartTools } from './tools.tsx';
import { useDrawing } from './use-drawing.ts';
import './styles.css';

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
