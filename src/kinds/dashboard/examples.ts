// Examples for the shared test suite and the demo. The first is the picture in the manual.
import { RichContent } from 'mcp-vitrine';
import { type Example, textExamples } from '../example.ts';
import { examples as figures, orders } from '../metrics/examples.ts';

const DOLLARS = { style: 'currency', currency: 'USD', maximumFractionDigits: 0 } as const;

function revenueBy(name: string, revenues: Record<string, number>): RichContent {
  return RichContent.table([name, 'revenue'], Object.entries(revenues), {
    columns: [name, { name: 'revenue', format: DOLLARS }],
  });
}

const byMonth = RichContent.chart(
  { title: 'Revenue by month', mark: 'bar', encoding: { x: { field: 'month' }, y: { field: 'revenue' } } },
  { data: revenueBy('month', { Jan: 58_400, Feb: 64_900, Mar: 62_700, Apr: 71_600, May: 77_900, Jun: 84_300 }) },
);

const byRegion = RichContent.chart(
  {
    title: 'June revenue by region',
    mark: 'bar',
    encoding: { y: { field: 'region', sort: '-x' }, x: { field: 'revenue' } },
  },
  { data: revenueBy('region', { West: 28_900, East: 23_400, Central: 15_800, South: 10_700, North: 5_500 }) },
);

const products = RichContent.table(
  ['Product', 'Stock', 'Orders', 'Revenue'],
  [
    ['Espresso grinder', 'In stock', 118, 29_380],
    ['Pour-over kettle', 'Low', 204, 18_160],
    ['House blend, 1 kg', 'In stock', 431, 13_790],
  ],
  {
    title: 'Best sellers',
    columns: [
      'Product',
      { name: 'Stock', tones: { 'In stock': 'good', Low: 'warn' } },
      'Orders',
      { name: 'Revenue', format: DOLLARS },
    ],
  },
);

async function overview(): Promise<RichContent> {
  const metrics = await (figures[0] as Example).content();
  // #region docs
  return RichContent.dashboard([metrics, byMonth, byRegion, products], { title: 'Sales in June' });
  // #endregion
}

async function tabbed(): Promise<RichContent> {
  const metrics = await (figures[0] as Example).content();
  // #region tabs
  const summary = RichContent.dashboard([metrics, byMonth, byRegion], { title: 'Summary' });
  const notes = RichContent.markdown('Revenue is counted on the day of the order, **before** returns.');
  return RichContent.dashboard([summary, products, notes], { title: 'Sales in June', layout: 'tabs' });
  // #endregion
}

function linked(): RichContent {
  // #region linked
  const metrics = RichContent.metrics([
    { label: 'Revenue', value: { op: 'sum', column: 'total' }, trend: { column: 'placed', unit: 'month' }, good: 'up' },
    { label: 'Orders', value: { op: 'count' } },
  ]);
  const regions = RichContent.chart({
    mark: 'bar',
    encoding: { y: { field: 'region' }, x: { field: 'total', aggregate: 'sum' } },
  });
  return RichContent.dashboard([metrics, regions, orders], { data: orders, filters: ['region', 'placed', 'total'] });
  // #endregion
}

export const examples: Example[] = [
  {
    name: 'overview',
    content: overview,
    says: ['4 parts', 'Part 1: Chart "Revenue by month"'],
    shows: ['$84,300', 'Central', 'Espresso grinder'],
  },
  {
    name: 'tabs',
    content: tabbed,
    says: ['3 parts in tabs', 'Part 2 (tab "Notes"): '],
    shows: ['Best sellers', '$84,300', 'Central'],
  },
  {
    name: 'linked',
    content: linked,
    says: ['Parts 0, 1, 2 are linked', 'filter controls for region, placed, total'],
    shows: ['330 rows', 'Central'],
  },
  { name: 'empty', content: () => RichContent.dashboard([]), says: ['0 parts'], shows: ['no parts'] },
  ...textExamples((title) =>
    RichContent.dashboard(
      [RichContent.markdown('One'), RichContent.dashboard([RichContent.markdown('Two')], { title })],
      { title },
    ),
  ),
];
