import type { Intake } from '../../../base/intake.ts';
import type { Json, JsonObject } from '../../../base/json.ts';
import { listOf, objectOf, stringOf } from '../../../base/json.ts';
import { oneLine } from '../../../base/text.ts';
import { fieldOf, subviews, type Unit } from '../vega/units.ts';

/** The view has no network, and Vega would draw an empty chart without a word. */
export function refuseNetwork(root: JsonObject, units: Unit[], intake: Intake): void {
  const visit = (spec: JsonObject): void => {
    const lookups = listOf(spec.transform).map((transform) => objectOf(objectOf(transform).from).data);
    for (const data of [...[spec.data].flat(), ...lookups]) {
      const { url } = objectOf(data);
      if (url != null)
        intake.fail(`it loads "${oneLine(url, 100)}", but a view has no network: inline the data as data.values`);
    }
    subviews(spec).forEach(visit);
  };
  visit(root);

  for (const { spec, encoding, records } of units.filter(({ mark }) => mark === 'image')) {
    const { field, value } = objectOf(encoding.url);
    const inData = typeof field === 'string' ? records.map((record) => fieldOf(record, field)) : [];
    const remote = [value, objectOf(spec.mark).url, ...inData].find(isRemote);
    if (remote)
      intake.fail(`it loads "${oneLine(remote, 100)}", but a view has no network: inline the image as a data: URL`);
  }
}

function isRemote(url: Json | undefined): boolean {
  return /^\s*(https?:|file:|\/\/)/i.test(stringOf(url) ?? '');
}
