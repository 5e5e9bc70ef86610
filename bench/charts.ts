// Charts of a million flights: how soon they are painted, and what their transforms add to the call.
import { library } from './built.ts';
import { firstPaints } from './first-paint.ts';
import { type Flight, flightsDatabase, flightsJson } from './flights.ts';
import { afterGc, check, duration, interleaved, printTable, ratio } from './measure.ts';
import { caller } from './serve.ts';

const count = { aggregate: 'count' };
const CHARTS = {
  Bars: {
    mark: 'bar',
    encoding: { x: { field: 'date', timeUnit: 'day', type: 'ordinal' }, y: { field: 'delay', aggregate: 'mean' } },
  },
  Line: { mark: 'line', encoding: { x: { field: 'date' }, y: { field: 'delay' } } },
  Histogram: { mark: 'bar', encoding: { x: { field: 'distance', bin: { maxbins: 40 } }, y: count } },
  'Heat map': {
    mark: 'rect',
    encoding: {
      x: { field: 'distance', bin: { maxbins: 30 } },
      y: { field: 'delay', bin: { maxbins: 30 } },
      color: count,
    },
  },
};

const TRANSFORMS = {
  plain: [],
  filter: [{ filter: "datum.delay > 0 && datum.origin != 'ORD'" }],
  calculate: [{ calculate: 'datum.delay / 60 + 1', as: 'delay' }],
};
const MOST_FOR_A_TRANSFORM = 1.5;

export async function charts(): Promise<void> {
  const { Vitrine, RichContent } = library;
  const many: Flight[] = JSON.parse(await flightsJson(await flightsDatabase(1_000_000)));
  const few = many.filter((_, index) => index % 1_000 === 0);
  const rows: string[][] = [];
  for (const [name, spec] of Object.entries(CHARTS)) {
    const vitrine = new Vitrine();
    vitrine.registerTool('few', {}, () => RichContent.chart({ ...spec, data: { values: few } }));
    vitrine.registerTool('many', {}, () => RichContent.chart({ ...spec, data: { values: many } }));
    const painted = await firstPaints(vitrine, ['few', 'many']);
    const ask = await caller(vitrine);
    const call = (): Promise<string> => ask('many');
    check((await call()).includes('highest'), `the summary of ${name} has figures`);
    const ms = await interleaved({ call: afterGc(call), stringify: afterGc(() => JSON.stringify(many)) }, 3);
    rows.push([
      name,
      duration(painted.few),
      `${duration(painted.many)}: ${ratio(painted.many, painted.few, 2)}`,
      `${duration(ms.call)}: ${ratio(ms.call, ms.stringify)}`,
    ]);
  }
  printTable(
    'Charts of flights',
    ['Chart', 'First paint, 1,000', 'First paint, 1,000,000', 'Returning 1,000,000, beside JSON.stringify'],
    rows,
  );
  await transforms(many);
}

async function transforms(flights: Flight[]): Promise<void> {
  const { Vitrine, RichContent } = library;
  const rows: string[][] = [];
  for (const [name, spec] of Object.entries(CHARTS)) {
    const vitrine = new Vitrine();
    for (const [tool, transform] of Object.entries(TRANSFORMS))
      vitrine.registerTool(tool, {}, () => RichContent.chart({ ...spec, transform, data: { values: flights } }));
    const ask = await caller(vitrine);
    const timing = (tool: string): (() => Promise<number>) =>
      afterGc(async () => check((await ask(tool)).includes('highest'), `the summary of ${name} has figures`));
    const ms = await interleaved(
      { plain: timing('plain'), filter: timing('filter'), calculate: timing('calculate') },
      3,
    );
    const besidePlain = (time: number): string => `${duration(time)}: ${ratio(time, ms.plain, MOST_FOR_A_TRANSFORM)}`;
    rows.push([name, duration(ms.plain), besidePlain(ms.filter), besidePlain(ms.calculate)]);
  }
  printTable('Charts of 1,000,000 flights with a transform', ['Chart', 'Plain', '`filter`', '`calculate`'], rows);
}
