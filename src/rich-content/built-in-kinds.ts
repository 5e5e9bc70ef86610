import type { Kind } from '../content/kind.ts';
import type { Registry } from '../content/registry.ts';
import { chart } from '../kinds/chart/server/kind.ts';
import { code } from '../kinds/code/server/kind.ts';
import { dashboard } from '../kinds/dashboard/server/kind.ts';
import { form } from '../kinds/form/server/kind.ts';
import { gallery } from '../kinds/gallery/server/kind.ts';
import { image } from '../kinds/image/server/kind.ts';
import { json } from '../kinds/json/server/kind.ts';
import { markdown } from '../kinds/markdown/server/kind.ts';
import { metrics } from '../kinds/metrics/server/kind.ts';
import { swatches } from '../kinds/swatches/server/kind.ts';
import { table } from '../kinds/table/server/kind.ts';
import { tree } from '../kinds/tree/server/kind.ts';
import type { KindName } from './dict.ts';

const byName: Record<KindName, Kind> = {
  chart,
  code,
  dashboard,
  form,
  gallery,
  image,
  json,
  markdown,
  metrics,
  swatches,
  table,
  tree,
};

export const builtInKinds: Registry = new Map(Object.entries(byName));
