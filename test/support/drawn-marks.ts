// Judges a chart's summary by the marks in the browser's scenegraph. It shares no code with the library.

/** An init script: Vega's view is private to the page, so this catches its scenegraph as it is assigned. */
export function catchScenegraph() {
  Object.defineProperty(Object.prototype, '_scenegraph', {
    set(value) {
      Object.defineProperty(this, '_scenegraph', { value });
      window.scenegraph = value;
    },
  });
}

/** Runs in the page. Gives each field's least and greatest value among each layer's marks, and among their stacks. */
export function drawnRanges() {
  const layers = new Map();
  const isWithin = (item, { width, height }) => {
    const { x = 0, y = 0, x2 = x, y2 = y } = item;
    const overlaps = (from, to, size) =>
      Math.abs(from - to) < 1e-6
        ? from > -1e-6 && from < size + 1e-6
        : Math.max(from, to) > 1e-6 && Math.min(from, to) < size - 1e-6;
    return (
      overlaps(x, item.width ? x + item.width : x2, width) && overlaps(y, item.height ? y + item.height : y2, height)
    );
  };
  const visit = (mark, panel, outerClip) => {
    const clip = mark.clip && mark.marktype !== 'shape' ? mark.group : outerClip;
    const drawn = mark.items
      .filter(({ x = 0, y = 0, defined }) => defined !== false && Number.isFinite(x + y))
      .filter((item) => !clip || isWithin(item, clip));
    if (mark.role === 'mark') {
      layers.set(mark.name, [...(layers.get(mark.name) ?? []), ...drawn.map((item) => ({ item, panel }))]);
    }
    for (const [index, group] of (mark.marktype === 'group' ? mark.items : []).entries()) {
      const isPanel = !/pathgroup/.test(mark.name);
      for (const inner of group.items) visit(inner, isPanel ? `${panel} ${index}` : panel, clip);
    }
  };
  visit(window.scenegraph.root, '');

  const ranges = [];
  const add = (field, amounts) => {
    const sorted = Float64Array.from(amounts.filter(Number.isFinite)).sort();
    ranges.push({ field, least: sorted[0], most: sorted.at(-1) });
  };
  const leaves = (value, path) =>
    value && typeof value === 'object' && !(value.length > 9) && path.length < 3
      ? Object.keys(value).flatMap((key) => leaves(value[key], [...path, key]))
      : [path];
  for (const all of layers.values()) {
    // Vega adds zeros to a stacked area, which a summary counts only if the author asked for them.
    for (const marks of [all, all.filter(({ item }) => !item.datum._impute)]) {
      const paths = new Map(marks.flatMap(({ item }) => leaves(item.datum, [])).map((path) => [path.join('.'), path]));
      for (const [field, path] of paths) {
        const amountOf = ({ item }) => parseFloat(path.reduce((value, key) => value?.[key], item.datum));
        add(field, marks.map(amountOf));
        if (!paths.has(`${field}_end`)) continue;
        const heightOf = ({ item: { datum } }) => datum[`${field}_end`] - datum[`${field}_start`];
        add(
          'stack',
          marks.map((mark) => Math.round(1e4 * heightOf(mark)) / 100),
        );
        for (const keys of [[], ['x'], ['xc'], ['y'], ['x', 'fill'], ['y', 'fill'], ['fill']]) {
          const sums = new Map();
          for (const mark of marks) {
            const place = [mark.panel, keys.map((key) => mark.item[key] ?? mark.item.mark.group[key])].join();
            sums.set(place, (sums.get(place) ?? 0) + (amountOf(mark) || 0));
          }
          add(field, [...sums.values()]);
        }
      }
    }
  }
  return ranges;
}

/** The extremes that a summary gives, each with the last word of its figure's name. */
export function statedRanges(summary) {
  const amount = '(-?[\\d.e+-]+)';
  const stated = new RegExp(`(?:lowest|parts from) ${amount}.*?(?:, highest|\\) to) ${amount}`, 'g');
  return summary.split('\n').flatMap((line) => {
    const [, name] = /^- [\w, ]+(?: "[^"]*")?: (.*?), (?:stacked|drawn as|lowest|net|totals)/.exec(line) ?? [];
    const field = name
      ?.replace(/^count of records$/, 'count')
      .replace(/ at the \w+ of .*/, '')
      .split(' ')
      .at(-1);
    return field ? [...line.matchAll(stated)].map(([, least, most]) => ({ field, least: +least, most: +most })) : [];
  });
}

export function isAmong(stated, drawn) {
  const bare = (name) => name.replace(/\W/g, '');
  const near = (one, other) => Math.abs(one - other) <= 1e-9 * Math.max(1, Math.abs(other));
  return drawn.some(
    ({ field, least, most }) =>
      bare(field).includes(bare(stated.field)) && near(least, stated.least) && near(most, stated.most),
  );
}
