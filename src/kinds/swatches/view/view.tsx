// Draws swatches, which the person can select.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count, heading, oneLine } from '../../../base/text.ts';
import { Empty, Problem, Title, useBatches } from '../../../ui/components.tsx';
import { type Listing, useListed } from '../../../ui/use-handover.ts';
import { StatusLine } from '../../../ui/use-selection.tsx';
import type { ViewProps } from '../../../ui/view-props.ts';
import { Thumbnail, useThumbnails } from '../../image/view/thumbnail.tsx';
import type { SwatchesViewData } from '../types.ts';
import './styles.css';

const BATCH = 48;

const SWATCHES: Listing<SwatchesViewData> = {
  subjectOf: ({ title }) => ({ noun: 'item', heading: heading('swatches', title) }),
  namesIn: ({ items }) => items.map(({ label }) => label),
  entryAt({ items }, index) {
    const { label = '', color, detail } = items[index] ?? {};
    const item = { index, label, ...(color && { color }), ...(detail && { detail }) };
    const line = oneLine(label, 80) + (color ? ` (${oneLine(color, 40)})` : '');
    return [index, { item, line, abridged: label.length > 80 || Boolean(detail) }];
  },
};

export function SwatchesView(given: ViewProps<SwatchesViewData>): VNode {
  const { view, link, picks, keys } = useListed(given, SWATCHES);
  const { items, parts, title } = view;
  const source = useThumbnails(link, parts);
  const [shown, more] = useBatches(items, BATCH);
  const [error, setError] = useState<string>();
  const Tile = picks.enabled ? 'button' : 'div';
  return (
    <section class="stack">
      <Title text={title} />
      {items.length === 0 ? (
        <Empty>There are no swatches.</Empty>
      ) : (
        <ul class="tiles swatches">
          {shown.map(({ label, color, image, detail }, index) => {
            const onClick = (): void => picks.toggle([SWATCHES.entryAt(view, index)]);
            return (
              <li key={keys[index]}>
                <Tile
                  class="swatch"
                  {...(picks.enabled && { type: 'button', 'aria-pressed': picks.shown.has(index), onClick })}
                >
                  <span class="swatch-chip checkered" title={color}>
                    {image === undefined ? (
                      <span style={{ backgroundColor: color }} />
                    ) : (
                      <Thumbnail source={source} index={image} onError={setError} />
                    )}
                  </span>
                  <span class="two-lines" dir="auto">
                    {label}
                  </span>
                  <span class="hint two-lines" dir="auto">
                    {detail ?? color}
                  </span>
                </Tile>
              </li>
            );
          })}
        </ul>
      )}
      {more}
      {picks.shown.size + picks.lost > 0 && (
        <StatusLine picks={picks} text={count(items.length, 'swatch', 'swatches')} />
      )}
      {error && <Problem message={`Some images cannot be shown. ${error}`} />}
    </section>
  );
}
