// Mends what Vega would draw where nobody can see it: a point of a line that has no neighbour, a label in the colour
// of its cell, and a great loss in the palest colour of a heat map.
import type { Data, GroupMark, Mark, Scale, SignalRef, Spec } from 'vega';
import { type JsonObject, objectOf } from '../../../base/json.ts';
import type { Fitter, LayoutPass } from './layout-pass.ts';
import { inkOn, rampsOf } from './theme.ts';
import { markOf, nameIn, typeOf, unescaped } from './units.ts';
import { scopesOf } from './view.ts';

const DOT_SIZE = 44;
/** Figures that go less far past zero than this, such as a few frosts in a year, keep one colour. */
const LEAST_SIGNED_SHARE = 0.25;

export function showUnseen(pass: LayoutPass): void {
  for (const scope of scopesOf(pass.compiled)) {
    for (const mark of [...(scope.marks ?? [])]) {
      if (/^(line|area)$/.test(mark.type) && mark.name?.endsWith('marks')) addDots(scope, mark);
      if (mark.type === 'text') setInk(pass, scope, mark);
    }
  }
}

/** Gives a heat map a colour for each sign, once it turns out to have much of both. */
export function signFitters(pass: LayoutPass): Fitter[] {
  const { heatmap, diverging } = rampsOf(pass.setting.look);
  const isOurs = (scale: Scale): boolean =>
    'range' in scale &&
    scale.range === 'heatmap' &&
    !objectOf(pass.given.config).range &&
    pass
      .channelsOn(scale.name)
      .every(({ def }) => !def.scale && !def.bin && typeOf({ name: 'color', def }) === 'quantitative');
  return (pass.compiled.scales ?? []).filter(isOurs).map((scale) => {
    let domain: number[] | undefined;
    Object.assign(scale, {
      domainRaw: pass.call(() => domain),
      range: pass.call(() => (domain ? diverging : heatmap)),
    });
    return (view) => {
      const [least, most] = view.scale(scale.name).domain();
      const size = Math.max(-least, most);
      if (domain || !(Math.min(-least, most) > size * LEAST_SIGNED_SHARE)) return false;
      domain = [-size, size];
      return true;
    };
  });
}

/** A path through one point has no length, so each point that has gaps or ends on both sides gets a dot. */
function addDots(scope: Spec | GroupMark, mark: Mark): void {
  const update = objectOf(mark.encode?.update as JsonObject);
  const { x, y, stroke, fill, opacity, tooltip, defined } = update;
  const place = objectOf(update[String(objectOf(mark.sort as JsonObject).field)]);
  const name = `${mark.name}_dots`;
  const data: Data = {
    name,
    source: (mark.from as { data: string }).data,
    transform: [
      { type: 'formula', as: '$isDrawn', expr: (defined as SignalRef | undefined)?.signal ?? 'true' },
      {
        type: 'formula',
        as: '$place',
        expr: place.field && place.scale ? scaled(place) : '0',
      },
      {
        type: 'window',
        sort: { field: '$place' },
        ops: ['lag', 'lead'],
        fields: ['$isDrawn', '$isDrawn'],
        as: ['$before', '$after'],
      },
      { type: 'filter', expr: "datum['$isDrawn'] && !datum['$before'] && !datum['$after']" },
    ],
  };
  const encoding = { x, y, fill: stroke ?? fill, opacity, tooltip, size: { value: DOT_SIZE } };
  const dots = { type: 'symbol', role: 'dot', aria: false, clip: mark.clip, from: { data: name } };
  scope.data = [...(scope.data ?? []), data];
  scope.marks?.splice(scope.marks.indexOf(mark) + 1, 0, {
    ...dots,
    encode: { update: JSON.parse(JSON.stringify(encoding)) },
  } as Mark);
}

/** The expression for what a scale makes of a record's field. */
function scaled({ scale, field }: JsonObject): string {
  return `scale(${JSON.stringify(scale)}, datum[${JSON.stringify(unescaped(String(field)))}])`;
}

/** A label on a heat map's cell is black or white, unless the author has given it a colour. */
function setInk(pass: LayoutPass, { marks = [] }: Spec | GroupMark, text: Mark): void {
  const unit = pass.units.find(({ name }) => nameIn(name, 'marks') === text.name);
  const cells = marks.slice(0, marks.indexOf(text)).findLast(({ style }) => [style].flat().includes('rect'));
  const paint = objectOf(objectOf(cells?.encode?.update as JsonObject).fill);
  if (!unit || !paint.scale || !text.encode?.update) return;
  const settings = [unit.encoding, markOf(unit), objectOf(objectOf(pass.given.config).text)];
  if (settings.some(({ color, fill }) => color || fill)) return;
  const fill = pass.call((under: string | undefined) => (under ? inkOn(under) : pass.setting.look.text), scaled(paint));
  Object.assign(text.encode.update, { fill });
}
