// Keeps the labels that a layer of text writes on other marks readable, in colour and in a crowd.
import type { GroupMark, Mark, Spec } from 'vega';
import { type JsonObject, objectOf } from '../../../base/json.ts';
import { type Fitter, type LayoutPass, scaled } from './layout-pass.ts';
import { type Item, marksIn, rootOf } from './scene.ts';
import { inkOn } from './theme.ts';
import { markOf, nameIn, type Unit } from './units.ts';
import { scopesOf } from './view.ts';

const GAP = 3;
/** More labels than this are a texture that the author means, and would take long to compare. */
const MAX_COMPARED = 1_500;

export function valueLabelFitters(pass: LayoutPass): Fitter[] {
  return scopesOf(pass.compiled).flatMap((scope) =>
    (scope.marks ?? []).flatMap((mark) => {
      const unit = pass.units.find(({ name }) => nameIn(name, 'marks') === mark.name);
      if (unit?.mark !== 'text' || !unit.layered || !mark.encode?.update) return [];
      const cells = cellsUnder(scope, mark);
      if (cells) setInk(pass, unit, mark, cells);
      return 'opacity' in mark.encode.update || unit.layered.params ? [] : thinOut(pass, mark, cells !== undefined);
    }),
  );
}

function cellsUnder({ marks = [] }: Spec | GroupMark, text: Mark): Mark | undefined {
  return marks.slice(0, marks.indexOf(text)).findLast(({ style }) => [style].flat().includes('rect'));
}

/** A label on a heat map's cell is black or white, unless the author has given it a colour. */
function setInk(pass: LayoutPass, unit: Unit, text: Mark, cells: Mark): void {
  const paint = objectOf(objectOf(cells.encode?.update as JsonObject).fill);
  const settings = [unit.encoding, markOf(unit), objectOf(objectOf(pass.given.config).text)];
  if (!paint.scale || settings.some(({ color, fill }) => color || fill)) return;
  const ink = (under: string | undefined): string => (under ? inkOn(under) : pass.setting.look.text);
  Object.assign(text.encode?.update ?? {}, { fill: pass.call(ink, scaled(paint)) });
}

/**
 * A label that would touch an earlier one, or one of an axis, is hidden, and its mark's tooltip still has the figure. The labels of cells go
 * all together, since a few that stayed would seem to be singled out.
 */
function thinOut(pass: LayoutPass, mark: Mark, areOfCells: boolean): Fitter {
  let hidden = new Set<unknown>();
  Object.assign(mark.encode?.update ?? {}, {
    opacity: pass.call((datum: unknown) => Number(!hidden.has(datum)), 'datum'),
  });
  return (view) => {
    const panels = marksIn(rootOf(view)).filter(
      ({ name, items }) => name === mark.name && items.length <= MAX_COMPARED,
    );
    const crowded = panels.flatMap(({ items, group }) => crowdedAmong(items, axisLabelsOf(group)));
    const next = areOfCells && crowded.length > 0 ? panels.flatMap(({ items }) => items) : crowded;
    const hasChanged = next.length !== hidden.size || next.some(({ datum }) => !hidden.has(datum));
    hidden = new Set(next.map(({ datum }) => datum));
    return hasChanged;
  };
}

/** Where the labels of a plot's axes are drawn. */
function axisLabelsOf(plot: Item | null): Item['bounds'][] {
  const axes = (plot?.items ?? []).flatMap(({ role, items }) => (role === 'axis' ? items : []));
  return axes.flatMap(({ x = 0, y = 0, items: parts = [] }) =>
    parts
      .flatMap(({ role, items }) => (role === 'axis-label' ? items : []))
      .filter(({ opacity }) => opacity !== 0)
      .map(({ bounds: { x1, x2, y1, y2 } }) => ({ x1: x1 + x, x2: x2 + x, y1: y1 + y, y2: y2 + y })),
  );
}

/** The items that touch a place that is `taken`, or an item which is kept, going from the left. */
function crowdedAmong(items: Item[], taken: Item['bounds'][]): Item[] {
  const kept = [...taken];
  const written = items.filter(({ text, angle }) => String(text ?? '') !== '' && !(Number(angle) % 90));
  return written
    .toSorted((one, other) => one.bounds.x1 - other.bounds.x1)
    .filter(({ bounds }) => {
      const { x1, x2, y1, y2 } = bounds;
      const touches = kept.some((other) => x1 < other.x2 + GAP && other.x1 < x2 && y1 < other.y2 && other.y1 < y2);
      if (!touches) kept.push(bounds);
      return touches;
    });
}
