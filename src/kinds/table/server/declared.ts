import { Intake } from '../../../base/intake.ts';
import type { Zones } from '../../../data/column-info.ts';
import type { Declared } from '../../../data/connector.ts';
import { gridOf } from '../grid.ts';
import type { TablePayload } from '../types.ts';
import { refuseUnknownKey } from './check-columns.ts';
import { columnOrder } from './column-options.ts';

/** The options of a table whose columns only its database knows. */
export function declaredBy({ columns = [], key }: TablePayload, zones: Zones): Declared {
  const { types, locales, displays } = gridOf({ headers: [], rows: [], columns });
  const arrange = (names: string[]): number[] => {
    const intake = new Intake('table');
    if (locales?.some(Boolean))
      intake.at('columns', () => intake.fail('a database reads its own cells, so a column takes no locale'));
    if (key !== undefined && !names.includes(key)) {
      intake.at('key', () => refuseUnknownKey(key, names, intake));
    }
    return columnOrder(names, columns, intake);
  };
  return { types, displays, key, zones, arrange };
}
