// Each kind and source in which things can be selected, showing one list of records, and how a person works it.
import { RichContent } from 'mcp-vitrine';
import { sqlSource } from 'mcp-vitrine/sql';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { startDuckdb } from '../../../test/support/engines/duckdb.ts';
import { ballPng } from '../../kinds/image/examples.ts';

/** Makes a result too large to come whole with its view, and a JSON value too long for its row. */
export const PADDING = 'word '.repeat(40);
const PNG = ballPng([0, 114, 178], 0.35, 40);

const padded = (record) => ({ ...record, note: PADDING });
const withoutId = ({ name, size }) => ({ name, size });
/** Every row has many that equal it, on every page. */
const repeating = ({ id, size }) => ({ name: `r${id % 14}x`, size, note: PADDING });

// A subject has these, of which only `show` and `item` are needed:
// - `show(records, turn)` gives the content. `start`, `prepare(vitrine)` and `store(records)` set up what it shows.
// - `item(record, index)` is what the tool must get for a record, and `itemsIn(selection)` finds those.
// - `total` is the number of records. `rows` finds the drawn ones, `target` what to click in one, and `scroller` what
//   they scroll in.
// - `knownByValue` says that a record which changes is another. With `mayLose`, a refresh may drop any record.
// - `confirmsValues` says that records which change or move stay selected, but a waiting action is withdrawn.
//   With `inAnyOrder`, it is not withdrawn for a move.
// - `toggle` or `drag` stands in for a click on a row. `drag` gives a function for the records that its range covers.

const ROWS = { rows: '.table-body [role="row"]', scroller: '[role="grid"]', isTable: true };
const NODES = { rows: '[role="treeitem"]', scroller: '[role="tree"]' };
const KEYLESS = { knownByValue: true, mayLose: true };

function table(total, item, key) {
  return { ...ROWS, total, item, show: (records) => RichContent.table(records.map(item), { key }) };
}

function sqlTable(item, key) {
  const database = {};
  return {
    ...ROWS,
    total: 1_500,
    item,
    async start() {
      database.engine = await startDuckdb();
      onTestFinished(database.engine.stop);
    },
    prepare(vitrine) {
      database.source = vitrine.source('records', sqlSource({ dialect: 'duckdb', run: database.engine.run }));
    },
    async store(records) {
      const rows = records.map(item).map(({ id = 0, name, size }, place) => `(${place}, ${id}, '${name}', ${size})`);
      await database.engine.exec(`create or replace table records as
        select *, '${PADDING}' as note from (values ${rows}) t(place, id, name, size)`);
    },
    show: () =>
      database.source.table(
        { sql: `select ${key ? 'id, ' : ''}name, size, note from records order by place` },
        { key },
      ),
  };
}

function tree(total, nodeOf) {
  return {
    ...NODES,
    total,
    show: (records) => RichContent.tree(records.map(nodeOf)),
    item: (record) => ({ ...nodeOf(record), path: [nodeOf(record).label] }),
  };
}

function json(total, itemOf) {
  return {
    ...NODES,
    total,
    show: (records) => RichContent.json({ items: records.map(itemOf) }),
    item: (record, index) => ({ path: `items[${index}]`, value: itemOf(record) }),
  };
}

const smallTable = table(8, (record) => record, 'id');
const smallTree = tree(8, ({ name, size }) => ({ label: name, detail: `size ${size}` }));

const CHART = {
  confirmsValues: true,
  inAnyOrder: true,
  item: (record) => record,
  itemsIn: (selection) => selection.flatMap(({ $records }) => $records),
};

async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

const vegaMark = ({ view }, { name }) => centreOf(view.locator(`.role-mark path[aria-label*="${name}"]`));

/** A canvas has no elements for its marks, so the ring that the keyboard puts on one says where it is. */
async function chartJsMark({ view, press }, _, index) {
  await view.locator('.chart-frame').press('Home');
  await press(...Array(index).fill('ArrowDown'));
  return centreOf(view.locator('.chart-ring'));
}

const clicking = (find) => async (opened, records, index) => {
  const { x, y } = await find(opened, records[index], index);
  await opened.page.keyboard.down('Shift');
  await opened.page.mouse.click(x, y);
  await opened.page.keyboard.up('Shift');
};

async function dragBetween({ page }, from, to, y) {
  await page.mouse.move(from, y);
  await page.mouse.down();
  await page.mouse.move(to, y, { steps: 3 });
  await page.mouse.up();
}

function chartJs(type, item, more) {
  const options = { plugins: { legend: { display: false } } };
  const show = (records) =>
    RichContent.chart({ type, data: { datasets: [{ label: 'n', data: records.map(item) }] }, options, ...more });
  return { ...CHART, item, show, toggle: clicking(chartJsMark) };
}

const bar = ({ name, size }) => ({ x: name, y: size });
const fetchedBars = chartJs('bar', bar, { padding: PADDING.repeat(700) });

/** It draws late, and then selects again what is still there. */
async function drawButtons(element, records, api) {
  await new Promise((resolve) => setTimeout(resolve, 60));
  const chosen = new Set(api.selection.map(({ id }) => id));
  const select = () => api.select(records.filter(({ id }) => chosen.has(id)));
  for (const { id, name } of records) {
    const button = Object.assign(document.createElement('button'), { textContent: name });
    button.ariaPressed = String(chosen.has(id));
    button.onclick = () => {
      if (!chosen.delete(id)) chosen.add(id);
      button.ariaPressed = String(chosen.has(id));
      select();
    };
    element.append(button);
  }
  select();
}

function ownKind() {
  const schema = z.array(z.looseObject({}));
  const kinds = {};
  return {
    rows: '.own-stage button',
    confirmsValues: true,
    item: (record) => record,
    prepare(vitrine) {
      kinds.buttons = vitrine.kind('buttons', { schema, summarize: () => 'Buttons', script: drawButtons });
    },
    show: (records) => kinds.buttons(records),
  };
}

export const SUBJECTS = {
  'a small table': smallTable,
  'a large table': table(1_500, padded, 'id'),
  'a small table with no key': { ...table(8, withoutId), knownByValue: true },
  'a large table with no key and equal rows': { ...table(1_500, repeating), ...KEYLESS },
  'a SQL table': sqlTable(padded, 'id'),
  'a SQL table with no key and equal rows': { ...sqlTable(repeating), ...KEYLESS },
  'a small tree': smallTree,
  'a large tree': tree(1_500, ({ id, name, size }) => ({ id, label: `${name} ${size}`, detail: PADDING.repeat(2) })),
  'small JSON': json(8, (record) => record),
  'small JSON with no ids': { ...json(8, withoutId), knownByValue: true },
  'large JSON': json(1_500, padded),
  'a gallery': {
    rows: '.gallery-tile',
    target: 'input',
    show: (records) =>
      RichContent.gallery(records.map(({ name }) => RichContent.image(PNG, 'image/png', { alt: name }))),
    item: ({ name }, index) => ({ index, alt: name }),
  },
  swatches: {
    rows: '.swatch',
    show: (records) => RichContent.swatches(records.map(({ name, size }) => ({ label: name, detail: `size ${size}` }))),
    item: ({ name, size }, index) => ({ index, label: name, detail: `size ${size}` }),
  },
  'Vega-Lite bars': {
    ...CHART,
    show: (values) =>
      RichContent.chart({
        data: { values },
        mark: 'bar',
        encoding: { x: { field: 'name', type: 'nominal', sort: null }, y: { field: 'size', type: 'quantitative' } },
      }),
    toggle: clicking(vegaMark),
  },
  'a range in Vega-Lite': {
    ...CHART,
    show: (values) =>
      RichContent.chart({
        data: { values },
        mark: 'point',
        encoding: { x: { field: 'id', type: 'quantitative', scale: { domain: [-2, 40] } }, tooltip: { field: 'name' } },
      }),
    async drag(opened, records, ends) {
      const [low, high] = ends.map((index) => records[index]).sort((one, other) => one.id - other.id);
      const [from, to] = [await vegaMark(opened, low), await vegaMark(opened, high)];
      await opened.view.locator('.chart-frame').press('Escape');
      await dragBetween(opened, from.x - 7, to.x + 7, from.y);
      return (now) => now.filter(({ id }) => id >= low.id && id <= high.id);
    },
  },
  'Chart.js bars': chartJs('bar', bar),
  'Chart.js points that share an x': chartJs('scatter', ({ id, name }) => ({ x: 1 + (id % 3), y: id + 1, name })),
  'a range in Chart.js': {
    ...chartJs('bar', bar),
    // Each end is past the half-way line to the next bar, and short of that bar.
    async drag(opened, records, ends) {
      const [first, last] = ends.toSorted((one, other) => one - other);
      const [{ x, y }, next] = [await chartJsMark(opened, records[0], 0), await chartJsMark(opened, records[1], 1)];
      const at = (place) => x + Math.max(-0.4, place) * (next.x - x);
      await dragBetween(opened, at(first - 0.6), at(last + 0.6), y);
      const namesOf = (all) => all.map(({ name }) => name).join();
      let isKept = true;
      return (now) => {
        isKept &&= namesOf(now) === namesOf(records);
        return isKept ? now.slice(first, last + 1) : [];
      };
    },
  },
  'a dashboard whose parts change places': {
    rows: `${ROWS.rows}, ${NODES.rows}`,
    total: 12,
    show(records, turn) {
      // The tables have the same keys, so a selection that passed from one to the other would find a row there.
      const share = (part) => records.filter(({ id }) => id % 3 === part);
      const tableOf = (part, title) => RichContent.table(share(part).map(this.item), { title, key: 'key' });
      const parts = [tableOf(0, 'East'), tableOf(1, 'West'), smallTree.show(share(2))];
      return RichContent.dashboard(turn % 2 ? parts.reverse() : parts);
    },
    item: (record) => (record.id % 3 === 2 ? smallTree.item(record) : { key: Math.floor(record.id / 3), ...record }),
  },
  'a dashboard whose part is fetched': {
    ...fetchedBars,
    show: (records) => RichContent.dashboard([fetchedBars.show(records)]),
  },
  "an author's kind": ownKind(),
};
