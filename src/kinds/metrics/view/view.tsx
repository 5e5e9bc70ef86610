// Draws metrics as cards.
import type { VNode } from 'preact';
import { clip } from '../../../base/text.ts';
import { valueWriter } from '../../../data/values/write.ts';
import { Empty, Icon, useBatches } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import type { ViewProps } from '../../../ui/view-props.ts';
import { type MetricInput, type MetricsViewData, percentDone } from '../types.ts';
import './styles.css';

const BATCH = 48;
const MAX_TEXT_LENGTH = 48;
const MAX_FIGURE_LENGTH = 24;
const UP_ICON = 'M4.5 11.5l7-7M6 4.5h5.5V10';
const DOWN_ICON = 'M4.5 4.5l7 7M6 11.5h5.5V6';

export function MetricsView({ view: { items } }: ViewProps<MetricsViewData>): VNode {
  const { locale = navigator.language } = useHost();
  const [shown, more] = useBatches(items, BATCH);
  if (items.length === 0) return <Empty>There are no metrics.</Empty>;
  return (
    <div class="stack">
      <dl class="tiles metrics">
        {shown.map((item, index) => {
          const { label, value, max, unit, delta, format } = item;
          const percent = percentDone(item);
          const text = figureText(value, format, locale);
          // A rise may be good or bad, so a change has a direction and no colour.
          const direction = Number.parseFloat(String(delta).replace('−', '-'));
          const change =
            (typeof delta === 'number' && delta > 0 && !format?.signDisplay ? '+' : '') +
            figureText(delta ?? '', format, locale);
          return (
            <div key={index} class="metric" dir="auto">
              <dt class="hint two-lines">{label}</dt>
              <dd title={`${value} ${unit ?? ''}`}>
                <bdi class="metric-value" data-long={text.length > 9} data-whole={isFigure(text)}>
                  {text}
                </bdi>{' '}
                {max !== undefined && <bdi class="metric-unit">of {figureText(max, format, locale)} </bdi>}
                {unit && <bdi class="metric-unit">{clip(unit, MAX_TEXT_LENGTH)}</bdi>}
              </dd>
              {percent !== undefined && (
                <dd class="hint metric-progress">
                  <progress aria-label={label} value={Number(value)} max={max} />
                  {(percent / 100).toLocaleString(locale, { style: 'percent' })}
                </dd>
              )}
              {delta !== undefined && (
                <dd class="hint metric-delta">
                  {Boolean(direction) && <Icon path={direction > 0 ? UP_ICON : DOWN_ICON} />}
                  <bdi data-whole={isFigure(change)}>{change}</bdi>
                </dd>
              )}
            </div>
          );
        })}
      </dl>
      {more}
    </div>
  );
}

function figureText(figure: number | string, format: MetricInput['format'], locale: string): string {
  if (typeof figure === 'string') return clip(figure, MAX_TEXT_LENGTH);
  return valueWriter({ type: 'number', format, grouped: !Number.isInteger(figure) }, locale)(figure);
}

/** A figure stays on one line, and its tile widens for it. */
function isFigure(text: string): boolean {
  return text.length <= MAX_FIGURE_LENGTH && /\p{Nd}/u.test(text);
}
