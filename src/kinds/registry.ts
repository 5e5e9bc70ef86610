import { chart } from './chart/kind.ts';
import { dashboard } from './dashboard/kind.ts';
import { form } from './form/kind.ts';
import { gallery } from './gallery/kind.ts';
import { image } from './image/kind.ts';
import type { Kind } from './kind.ts';
import { markdown } from './markdown/kind.ts';
import { metrics } from './metrics/kind.ts';
import type { KindName } from './model.ts';
import { swatches } from './swatches/kind.ts';
import { table } from './table/kind.ts';
import { tree } from './tree/kind.ts';

export const kinds: { readonly [Name in KindName]: Kind<Name> } = {
  chart,
  dashboard,
  form,
  gallery,
  image,
  markdown,
  metrics,
  swatches,
  table,
  tree,
};

export function kindOf({ kind }: { kind: KindName }): Kind<KindName> {
  return kinds[kind] as Kind<KindName>;
}
