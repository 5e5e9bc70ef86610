// Mends what Vega would draw where nobody can see it: a point of a line that has no neighbour, a line in the colour of the
// bars behind it, and a great loss in the palest colour of a heat map.
import type { Data, GroupMark, Mark, Scale, SignalRef, Spec } from 'vega';
import { type JsonObject, objectOf } from '../../../base/json.ts';
import { type Look, paletteOf } from '../look.ts';
import { type Fitter, type LayoutPass, scaled } from './layout-pass.ts';
import { rampsOf } from './theme.ts';
import { markOf, typeOf, unitsOf } from './units.ts';
import { scopesOf } from './view.ts';

const DOT_SIZE = 44;
/** Figures that go less far past zero than this, such as a few frosts in a year, keep one colour. */
const LEAST_SIGNED_SHARE = 0.25;

export function dotLonePoints(pass: LayoutPass): void {
  for (const scope of scopesOf(pass.compiled)) {
    for (const mark of [...(scope.marks ?? [])]) {
      if (/^(line|area)$/.test(mark.type) && mark.name?.endsWith('marks')) addDots(scope, mark);
    }
  }
}

/** Changes a specification in place. Lines over bars take the palette's next colours, unless a layer has a colour. */
export function setLinesApart(spec: JsonObject, look: Look): void {
  const units = unitsOf(spec);
  for (const layered of new Set(units.flatMap((unit) => unit.layered ?? []))) {
    const layers = units.filter((unit) => unit.layered === layered && /^(bar|line)$/.test(unit.mark));
    const lines = layers.filter(({ mark }) => mark === 'line');
    const config = objectOf(spec.config);
    const settings = [...layers.flatMap((unit) => [unit.encoding, markOf(unit)]), config.mark, config.line, config.bar];
    const isColoured = settings.map(objectOf).some(({ color, fill, stroke }) => color || fill || stroke);
    if (isColoured || lines.length === layers.length) continue;
    for (const [at, line] of lines.entries()) {
      const [mark, color] = [markOf(line), paletteOf(look, at + 2).at(-1) as string];
      line.spec.mark = { ...mark, color, ...(mark.point === true && { point: { color } }) };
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
