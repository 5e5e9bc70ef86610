import { lookalikeNote } from '../../../../data/messages.ts';
import { unitsOf } from '../../vega/units.ts';
import type { Dataset } from '../dataset.ts';
import { canonicalPath } from '../records.ts';
import type { Rows } from '../rows.ts';
import { isCategory } from './categories.ts';
import { givenChannels } from './fields.ts';
import type { Preparation } from './resolve-fields.ts';

/** A note for each field of categories in which a person would take two names for one. */
export async function lookalikeNotes(
  { root, datasets }: Preparation,
  read: ReadonlyMap<Dataset, Rows>,
): Promise<string[]> {
  const notes: string[] = [];
  for (const [dataset, { table, fields }] of read) {
    const units = unitsOf(root).filter(({ data }) => data && datasets.get(data) === dataset);
    const channels = units.flatMap(givenChannels).filter(isCategory);
    const paths = channels.map(({ def }) => canonicalPath(String(def.field)));
    for (const [path, { column, info }] of fields) {
      if (info.type !== 'text' || !paths.includes(path)) continue;
      const [names] = (await table.profile(column)).texts.lookalikes;
      if (names) notes.push(lookalikeNote(info, names.slice(0, 2)));
    }
  }
  return notes;
}
