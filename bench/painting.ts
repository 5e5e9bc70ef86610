// First paint of our views, beside the page that an author would build by hand.
import { bundle, pageOf } from '../scripts/bundle.ts';
import { library } from './built.ts';
import { firstPaints } from './first-paint.ts';
import { duration, printTable, ratio } from './measure.ts';
import { HEADERS, makeRows } from './rows.ts';

export async function painting(): Promise<void> {
  const { Vitrine, RichContent, text } = library;
  const rows = makeRows(100);
  const values = rows.map(([id, , layer, seconds]) => ({ id, layer, seconds }));
  const encoding = {
    x: { field: 'id', type: 'quantitative' },
    y: { field: 'seconds', type: 'quantitative' },
    color: { field: 'layer' },
  };
  const spec = { data: { values }, mark: 'point', encoding };
  const html = pageOf(await bundle('./bench/hand-built-page.ts'), 'Hand-built', '');
  const byHand = { _meta: { ui: { resourceUri: 'ui://hand/page.html' } } };

  const vitrine = new Vitrine();
  vitrine.resource('ui://hand/page.html', 'page', '', () => text(html, 'text/html;profile=mcp-app')).add();
  vitrine.registerTool('handTable', byHand, () => ({ content: [], structuredContent: { rows } }));
  vitrine.registerTool('handChart', byHand, () => ({ content: [], structuredContent: { spec } }));
  vitrine.registerTool('table', {}, () => RichContent.table(HEADERS, rows));
  vitrine.registerTool('hundredThousand', {}, () => RichContent.table(HEADERS, makeRows(100_000)));
  vitrine.registerTool('million', {}, () => RichContent.table(HEADERS, makeRows(1_000_000)));
  vitrine.registerTool('chart', {}, () => RichContent.chart(spec));

  const ms = await firstPaints(vitrine, ['handTable', 'table', 'hundredThousand', 'million', 'handChart', 'chart']);

  printTable(
    'From making the frame to first paint',
    ['View', 'mcp-vitrine', 'Beside', 'Ratio'],
    [
      [
        'Table, 100 rows',
        duration(ms.table),
        `hand-built: ${duration(ms.handTable)}`,
        ratio(ms.table, ms.handTable, 0.9),
      ],
      [
        'Chart, 100 points',
        duration(ms.chart),
        `hand-built: ${duration(ms.handChart)}`,
        ratio(ms.chart, ms.handChart, 1),
      ],
      [
        'Table, 100,000 rows',
        duration(ms.hundredThousand),
        'ours at 100 rows',
        ratio(ms.hundredThousand, ms.table, 1.5),
      ],
      ['Table, 1,000,000 rows', duration(ms.million), 'ours at 100 rows', ratio(ms.million, ms.table, 1.5)],
    ],
  );
}
