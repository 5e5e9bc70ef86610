// A chart's view: the frame that an engine draws in, its menu, and its notes.
// biome-ignore-all lint/a11y/useSemanticElements: a fieldset is for form controls.

import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { clip, heading, messageOf } from '../../../base/text.ts';
import { Empty, Loading, Problem } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import { useNested, type ViewProps } from '../../../ui/view-props.ts';
import { type PreparedChart, titleOf } from '../types.ts';
import { useForm } from './forms.ts';
import { ChartKeyboard } from './keyboard.ts';
import { FormItems, Menu, MenuItem } from './menu.tsx';
import { SAVERS } from './pictures.ts';
import { useDrawing } from './use-drawing.ts';
import { useFilteredChart } from './use-filtered-chart.ts';
import { useLinkedDrawing, usePicks } from './use-linked.ts';
import './styles.css';

export function ChartView({ view, link }: ViewProps<PreparedChart>): VNode {
  const filtering = useFilteredChart(view, link);
  const { chart, form, told, choose } = useForm(filtering.chart, link);
  const { spec, forms, problems = [] } = chart;
  const frame = useRef<HTMLDivElement>(null);
  const picking = usePicks(filtering.membership, chart, link);
  const { drawing, stage, error, isCurrent, legendChanges } = useDrawing(frame, chart, link, picking.surroundings);
  const linked = useLinkedDrawing(frame, { drawing, isCurrent }, filtering, picking.picks, link);
  const notes = [...(chart.doubts ?? []), ...(linked.notes ?? chart.notes ?? [])].join(' ');
  const [visited, setVisited] = useState('');
  const last = useRef<ChartKeyboard>(undefined);
  const keyboard = useMemo(
    () => drawing && stage && new ChartKeyboard(drawing, stage, setVisited, last.current),
    [drawing, stage],
  );
  last.current = keyboard;
  const title = titleOf(spec ?? {});
  const inLegend = legendChanges && `In the legend of the ${heading('chart', title)}, the person has ${legendChanges}.`;
  const changes = [told, inLegend].filter(Boolean).join('\n');
  useLayoutEffect(() => link.tell(changes ? (room) => clip(changes, room) : undefined), [link, changes]);
  const { offers } = useHost();
  const { GridView } = useNested();
  const [showsData, setShowsData] = useState(false);
  const grid = useMemo(() => showsData && !drawing?.empty && drawing?.grid(), [showsData, drawing, linked.marks]);
  const [saveError, setSaveError] = useState<string>();

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target === frame.current && keyboard?.press(event)) event.preventDefault();
  }

  function report(saving: Promise<void>): void {
    setSaveError(undefined);
    saving.catch((failure: unknown) => setSaveError(messageOf(failure)));
  }

  return (
    <div class="chart stack">
      <div class="layers">
        <div
          ref={frame}
          class="chart-frame"
          role="group"
          tabIndex={keyboard ? 0 : undefined}
          aria-label={heading('Chart', title)}
          data-titled={title !== ''}
          onKeyDown={onKeyDown}
          onBlur={() => keyboard?.leave()}
        />
        {keyboard && <span class="hint chart-keys">{keyboard.hint}</span>}
        {drawing && !drawing.empty && (
          <Menu label="Chart menu">
            {forms && form && (
              <FormItems forms={forms} form={drawing.isTurned ? { ...form, isSideways: true } : form} choose={choose} />
            )}
            {linked.fitting && (
              <MenuItem onClick={linked.fitting.toggle}>
                {linked.fitting.isOn ? 'Keep the axes still' : 'Fit the axes to the filters'}
              </MenuItem>
            )}
            <MenuItem onClick={() => setShowsData(!showsData)}>{showsData ? 'Hide data' : 'Show data'}</MenuItem>
            {(offers.download ? Object.entries(SAVERS) : []).map(([format, save]) => (
              <MenuItem
                key={format}
                onClick={() =>
                  report(save(drawing, title || 'chart', [linked.caption?.(), notes].filter(Boolean).join(' ')))
                }
              >
                Save {format}
              </MenuItem>
            ))}
          </Menu>
        )}
      </div>
      <p class="visually-hidden" role="status">
        {visited}
      </p>
      {problems.length > 0 && <Problem message={problems.join(' ')} />}
      {drawing?.empty && problems.length === 0 && <Empty>This chart has no data.</Empty>}
      {notes && <p class="hint">{notes}</p>}
      {saveError && <Problem message={saveError} />}
      {grid && <GridView grid={grid} />}
      {error ? <Problem message={error} /> : view.spec && !drawing && <Loading />}
    </div>
  );
}
