import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { messageOf } from '../../../base/text.ts';
import { Problem } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import { useNested } from '../../../ui/nested.ts';
import { download } from '../../../ui/requests.ts';
import type { Drawing } from './drawing.ts';

/** The line under a chart: its keys while the keyboard is on it, and the ways to take its data or its picture. */
export function ChartTools({ drawing, hint, title }: { drawing: Drawing; hint: string; title: string }): VNode {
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
