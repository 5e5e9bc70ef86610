// Draws metrics as tiles.
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { clip } from '../../../base/text.ts';
import { Empty, Icon, useBatches } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import { useSize } from '../../../ui/use-size.ts';
import type { ViewProps } from '../../../ui/view-props.ts';
import { type Metric, type MetricsViewData, percentDone } from '../types.ts';
import { changeText, directionOf, figureText, MAX_TEXT_LENGTH, trendText, verdictOf } from '../wording.ts';
import { isFigure, rowDivisions, tilesAcross, widestFigure } from './layout.ts';
import { Sparkline } from './sparkline.tsx';
import './styles.css';

const BATCH = 48;
const MAX_SHORT_TEXT_LENGTH = 9;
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

export function MetricsView({ view: { items } }: ViewProps<MetricsViewData>): VNode {
  const { locale = navigator.language } = useHost();
  const frame = useRef<HTMLDivElement>(null);
  const { width } = useSize(frame);
  const [shown, more] = useBatches(items, BATCH);
  const tiles = shown.map(
    (metric): Written => ({
      metric,
      text: figureText(metric.value, metric.format, locale),
      change: changeText(metric, locale),
    }),
  );
  const widest = widestFigure(tiles.map(({ text }) => text));
  const across = tilesAcross(width, widest, widestFigure(tiles.map(({ change }) => change)));
  const divisions = rowDivisions(tiles.length, across);
  // The tiles of every row each span a whole number of these.
  const tracks = [...new Set(divisions)].reduce((product, each) => product * each, 1);
  return (
    <div ref={frame} class="stack metrics">
      {items.length === 0 ? (
        <Empty>There are no metrics.</Empty>
      ) : (
        <dl style={{ '--tracks': tracks, '--widest': widest }}>
          {tiles.map((tile, index) => (
            <Tile key={index} {...tile} span={tracks / (divisions[index] as number)} locale={locale} />
          ))}
        </dl>
      )}
      {more}
    </div>
  );
}

function Tile({ metric, text, change, span, locale }: Written & { span: number; locale: string }): VNode {
  const { label, value, max, unit, delta, format, trend } = metric;
  const percent = percentDone(metric);
  const write = (figure: number): string => figureText(figure, format, locale);
  const isWhole = isFigure(text);
  return (
    <div class="metric" dir="auto" style={{ '--span': span }}>
      <dt class="two-lines" title={label}>
        {label}
      </dt>
      <dd class="metric-figure" title={`${value} ${unit ?? ''}`}>
        <bdi class="metric-value" data-long={!isWhole && text.length > MAX_SHORT_TEXT_LENGTH} data-whole={isWhole}>
          {text}
        </bdi>{' '}
        {max !== undefined && <bdi class="metric-unit">of {write(max)}</bdi>}{' '}
        {unit && <bdi class="metric-unit">{clip(unit, MAX_TEXT_LENGTH)}</bdi>}
      </dd>
      {delta !== undefined && <Change metric={metric} text={change} />}
      {(trend || percent !== undefined) && (
        <dd class="metric-foot">
          {trend && <Sparkline trend={trend} name={trendText(trend, write)} />}
          {percent !== undefined && (
            <div class="hint metric-progress">
              <progress aria-label={label} value={Number(value)} max={max} />
              {(percent / 100).toLocaleString(locale, { style: 'percent' })}
            </div>
          )}
        </dd>
      )}
    </div>
  );
}

/** A mark says whether the change is good or bad, for those who cannot tell that by its colour. */
function Change({ metric, text }: { metric: Metric; text: string }): VNode {
  const [direction, verdict] = [directionOf(metric), verdictOf(metric)];
  return (
    <dd class="hint metric-delta">
      <span class="metric-change" data-verdict={verdict}>
        {direction && <Icon path={ICONS[direction]} />}
        <bdi data-whole={isFigure(text)}>{text}</bdi>
        {verdict && (
          <span role="img" aria-label={verdict} title={`This change is ${verdict}`}>
            <Icon path={ICONS[verdict]} />
          </span>
        )}
      </span>{' '}
      {metric.deltaLabel && <bdi class="two-lines">{metric.deltaLabel}</bdi>}
    </dd>
  );
}
