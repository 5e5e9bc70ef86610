// Draws metrics as tiles.
import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { clip } from '../../../base/text.ts';
import { Empty, Icon, useBatches } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import { useSize } from '../../../ui/use-size.ts';
import type { ViewProps } from '../../../ui/view-props.ts';
import { type Metric, type MetricsViewData, metricsOf, type Plan, percentDone } from '../types.ts';
import { changeText, directionOf, figureText, MAX_TEXT_LENGTH, trendText, valueText, verdictOf } from '../wording.ts';
import type { Awaited } from './from-cube.ts';
import { isFigure, labelLines, rowDivisions, tilesAcross, widestFigure } from './layout.ts';
import { Sparkline } from './sparkline.tsx';
import { useFigures } from './use-figures.ts';
import './styles.css';

const BATCH = 48;
const MAX_SHORT_TEXT_LENGTH = 9;
const PERCENT = { style: 'percent' } as const;
const ICONS = {
  up: 'M4.5 11.5l7-7M6 4.5h5.5V10',
  down: 'M4.5 4.5l7 7M6 11.5h5.5V6',
  good: 'M3 8.5l3.5 3.5L13 4.5',
  bad: 'M8 2.5l6.5 11h-13zM8 7v2.5M8 11.5v.01',
};

/** A metric with its value and its change as they are written. */
interface Written {
  metric: Metric;
  text: string;
  change: string;
}

export function MetricsView({ view, link }: ViewProps<MetricsViewData>): VNode {
  const { locale = navigator.language } = useHost();
  const frame = useRef<HTMLDivElement>(null);
  const { width } = useSize(frame);
  const { metrics, notes, awaited, areNotesAwaited, isFiltered } = useFigures(view, link);
  const [shown, more] = useBatches(metrics, BATCH);
  const write = (metric: Metric): Written => ({
    metric,
    text: valueText(metric, locale),
    change: changeText(metric, locale),
  });
  const tiles = shown.map(write);
  // The figures of all the rows decide the layout, so that a filter moves nothing.
  const unfiltered = useMemo(
    () => metricsOf(view, view.answer).slice(0, shown.length).map(write),
    [view, locale, shown.length],
  );
  const usual = widestFigure(unfiltered.map(({ text }) => text));
  const widest = Math.max(usual, widestFigure(tiles.map(({ text }) => text)));
  const across = tilesAcross(width, usual, widestFigure(unfiltered.map(({ change }) => change)));
  const divisions = rowDivisions(tiles.length, across);
  // The tiles of every row each span a whole number of these.
  const tracks = [...new Set(divisions)].reduce((product, each) => product * each, 1);
  const lines = labelLines(
    width,
    Math.max(1, ...divisions),
    unfiltered.map(({ metric }) => metric.deltaLabel ?? ''),
  );
  const allNotes = view.answer?.notes ?? [];
  return (
    <div ref={frame} class="stack metrics" data-worked-out={view.plans && true}>
      {metrics.length === 0 ? (
        <Empty>There are no metrics.</Empty>
      ) : (
        <dl style={{ '--tracks': tracks, '--widest': widest, '--label-lines': lines }}>
          {tiles.map((tile, index) => {
            const plan = view.plans?.find(({ at }) => at === index);
            return (
              <Tile
                key={index}
                {...tile}
                span={tracks / (divisions[index] as number)}
                locale={locale}
                plan={plan}
                awaited={awaited.get(index)}
                unfiltered={isFiltered ? unfilteredIn(view.items[index], plan) : undefined}
              />
            );
          })}
        </dl>
      )}
      {notes.length + allNotes.length > 0 && (
        <div class="layers hint metric-notes">
          {isFiltered && <p aria-hidden="true">{allNotes.join(' ')}</p>}
          <p aria-busy={areNotesAwaited || undefined}>{notes.join(' ')}</p>
        </div>
      )}
      {more}
    </div>
  );
}

/** Says what of a tile its author has fixed, and no filter changes. */
function unfilteredIn(fixed: Metric | undefined, plan: Plan | undefined): string | undefined {
  if (!plan) return 'Not filtered';
  if (fixed?.delta === undefined) return fixed?.trend && 'Trend not filtered';
  return fixed.trend ? 'Only value filtered' : 'Change not filtered';
}

interface TileProps extends Written {
  span: number;
  locale: string;
  plan: Plan | undefined;
  awaited: Awaited;
  unfiltered: string | undefined;
}

function Tile({ metric, text, change, span, locale, plan, awaited, unfiltered }: TileProps): VNode {
  const { label, value, max, unit, delta, format, grouped, trend } = metric;
  const percent = percentDone(metric);
  const write = (figure: number): string => figureText(figure, format, locale, grouped);
  const isWhole = isFigure(text);
  const state = awaited ? 'Updating…' : unfiltered;
  const hasProgress = percent !== undefined || Boolean(plan && max);
  return (
    <div class="metric" dir="auto" style={{ '--span': span }} data-waiting={awaited} aria-busy={awaited && true}>
      <dt class="two-lines" title={label}>
        {label}
      </dt>
      <dd
        class="metric-figure"
        title={value === null ? 'There are no values for this figure.' : `${value} ${unit ?? ''}`}
      >
        <bdi class="metric-value" data-long={!isWhole && text.length > MAX_SHORT_TEXT_LENGTH} data-whole={isWhole}>
          {text}
        </bdi>{' '}
        {max !== undefined && <bdi class="metric-unit">of {write(max)}</bdi>}{' '}
        {unit && <bdi class="metric-unit">{clip(unit, MAX_TEXT_LENGTH)}</bdi>}
      </dd>
      {delta !== undefined ? (
        <Change metric={metric} text={change} isWorkedOut={plan?.change !== undefined} />
      ) : (
        plan?.change && (
          <dd class="hint metric-delta" data-worked-out>
            {metric.uncompared ?? `No two whole ${plan.periods?.unit}s in a row`}
          </dd>
        )
      )}
      {(trend || plan?.periods || hasProgress) && (
        <dd class="metric-foot">
          {trend ? (
            <Sparkline trend={trend} name={trendText(trend, write)} />
          ) : (
            plan?.periods && <div class="sparkline" />
          )}
          {hasProgress && (
            <div class="hint metric-progress">
              <progress aria-label={label} value={Number(value)} max={max} />
              {percent === undefined ? '–' : figureText(percent / 100, PERCENT, locale)}
            </div>
          )}
        </dd>
      )}
      {state && <dd class="filter-state">{state}</dd>}
    </div>
  );
}

/** A mark says whether the change is good or bad, for those who cannot tell that by its colour. */
function Change({ metric, text, isWorkedOut }: { metric: Metric; text: string; isWorkedOut: boolean }): VNode {
  const [direction, verdict] = [directionOf(metric), verdictOf(metric)];
  return (
    <dd class="hint metric-delta" data-worked-out={isWorkedOut || undefined}>
      <span class="metric-change" data-verdict={verdict}>
        {direction && <Icon path={ICONS[direction]} />}
        <bdi data-whole={isFigure(text)}>{text}</bdi>
        {verdict && (
          <span role="img" aria-label={verdict} title={`This change is ${verdict}`}>
            <Icon path={ICONS[verdict]} />
          </span>
        )}
      </span>{' '}
      {metric.deltaLabel && (
        <bdi class="two-lines" title={isWorkedOut ? metric.deltaLabel : undefined}>
          {metric.deltaLabel}
        </bdi>
      )}
    </dd>
  );
}
