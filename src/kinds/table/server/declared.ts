import { Intake } from '../../../base/intake.ts';
import { oneLine } from '../../../base/text.ts';
import type { Zones } from '../../../data/column-info.ts';
import type { Declared } from '../../../data/connector.ts';
import { gridOf } from '../grid.ts';
import type { TablePayload } from '../types.ts';
import { columnOrder } from './column-options.ts';

/** The options of a table whose columns only its database knows. */
export function declaredBy({ columns = [], key }: TablePayload, zones: Zones): Declared {
  const { types, displays } = gridOf({ headers: [], rows: [], columns });
  const arrange = (names: string[]): number[] => {
    const intake = new Intake('table');
    if (key !== undefined && !names.includes(key)) {
      intake.at('key', () => intake.fail(`the key "${oneLine(key, 60)}" is not among ${oneLine(names, 300)}`));
    }
    return columnOrder(names, columns, intake);
  };
  return { types, displays, key, zones, arrange };
}
