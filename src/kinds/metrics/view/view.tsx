import type { VNode } from 'preact';
import { Empty, Icon } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import { useBatches } from '../../../ui/show-more.tsx';
import type { ViewProps } from '../../../ui/view-props.ts';
import type { MetricsViewData } from '../types.ts';
import './styles.css';

const BATCH = 48;
const UP_ICON = 'M4.5 11.5l7-7M6 4.5h5.5V10';
const DOWN_ICON = 'M4.5 4.5l7 7M6 11.5h5.5V6';

export function MetricsView({ view: { items } }: ViewProps<MetricsViewData>): VNode {
  const { locale } = useHost();
  const [shown, more] = useBatches(items, BATCH);
  const format = (figure: number | string, signDisplay: 'auto' | 'exceptZero'): string =>
    typeof figure === 'string'
      ? figure
      : figure.toLocaleString(locale, { signDisplay, ...(Math.abs(figure) < 1 && { maximumSignificantDigits: 3 }) });
  if (items.length === 0) return <Empty>There are no metrics.</Empty>;
  return (
    <div class="stack">
      <dl class="tiles metrics">
        {shown.map(({ label, value, unit, delta }, index) => {
          // A rise may be good or bad, so a change has a direction and no colour.
          const direction = Number.parseFloat(String(delta));
          return (
            <div key={index} class="metric" dir="auto">
              <dt class="hint two-lines">{label}</dt>
              <dd class="two-lines" title={`${value} ${unit ?? ''}`}>
                <bdi class="metric-value" data-long={format(value, 'auto').length > 9}>
                  {format(value, 'auto')}
                </bdi>{' '}
                {unit && <bdi class="metric-unit">{unit}</bdi>}
              </dd>
              {delta !== undefined && (
                <dd class="hint metric-delta">
                  {Boolean(direction) && <Icon path={direction > 0 ? UP_ICON : DOWN_ICON} />}
                  <bdi class="two-lines">{format(delta, 'exceptZero')}</bdi>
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
