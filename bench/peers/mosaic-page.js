// The dashboard of brushing.ts in Mosaic's vgplot, after its own example of cross-filtered flights. Pre-aggregation, the
// cache and the merging of queries are on, as they are by default. The bundler defines STEPS.
import { makeClient } from '@uwdata/mosaic-core';
import * as vg from '@uwdata/vgplot';

const coordinator = vg.coordinator();
coordinator.logger(null);
coordinator.databaseConnector(new vg.RestConnector({ uri: '/query' }));
const brush = vg.Selection.crossfilter();

function chart(mark, x, ...directives) {
  const plot = vg.plot(
    mark(vg.from('flights', { filterBy: brush }), { x, y: vg.count(), fill: 'steelblue' }),
    vg.xDomain(vg.Fixed),
    vg.yTickFormat('s'),
    vg.width(480),
    vg.height(240),
    ...directives,
  );
  // vgplot asks for its pre-aggregated tables when the pointer enters the plot, and tells nobody when they are there.
  plot.addEventListener('pointerenter', () =>
    setTimeout(async () => {
      const tables = [...coordinator.preaggregator.entries.values()].flatMap((entry) => entry?.result ?? []);
      await Promise.all(tables);
      if (tables.length > 0) plot.toggleAttribute('data-ready', true);
    }),
  );
  return plot;
}

function metrics() {
  const figures = { flights: vg.count(), delay: vg.avg('delay'), miles: vg.sum('distance') };
  const list = document.createElement('div');
  makeClient({
    coordinator,
    selection: brush,
    query: (filter) => vg.Query.from('flights').select(figures).where(filter),
    queryResult(answer) {
      const shown = Object.values(answer.get(0)).map((value) => Number(value).toLocaleString('en-US'));
      list.innerHTML = shown.map((text) => `<p class="figure">${text}</p>`).join('');
    },
  });
  return list;
}

const brushable = () => vg.intervalX({ as: brush });
document.body.append(
  vg.vconcat(
    metrics(),
    vg.hconcat(
      chart(vg.rectY, vg.bin('distance', { step: STEPS.distance }), brushable()),
      chart(vg.rectY, vg.bin('delay', { step: STEPS.delay }), brushable()),
    ),
    vg.hconcat(
      chart(vg.rectY, vg.bin('date', { interval: 'day' }), brushable()),
      chart(vg.barY, vg.sql`hour(date)`, vg.toggleX({ as: brush })),
    ),
    vg.table({ from: 'flights', filterBy: brush, width: 960, height: 400 }),
  ),
);
