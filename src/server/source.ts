// `vitrine.source`, which names a database and makes tables whose rows stay in it.
import { checkValue, contentOptions, STRINGS } from '../base/options.ts';
import { type Connector, connectors, type DataSource } from '../data/connector.ts';
import { asCaution } from '../delivery/answering/answer-table.ts';
import type { TableOptions } from '../kinds/table/server/build.ts';
import { liveTable } from '../rich-content/live-table.ts';
import type { RichContent } from '../rich-content/rich-content.ts';

/** A database that a `Vitrine` knows by name. */
export interface Source {
  /** A table whose rows stay in the database. Nothing runs until a tool returns it. */
  table(
    statement: { sql: string; params?: readonly unknown[] | undefined },
    options?: Omit<TableOptions, 'locale'> & {
      /** What is in doubt about its rows. The view shows these sentences, and every answer repeats them. */
      cautions?: readonly string[] | undefined;
    },
  ): RichContent<'table'>;
}

export function addSource(known: Map<string, Connector>, name: string, given: DataSource): Source {
  const connector = connectors.get(given);
  if (!name || typeof name !== 'string' || !connector) throw new TypeError('source takes a name, and a sqlSource.');
  if (known.has(name)) throw new Error(`The source ${name} is already registered.`);
  known.set(name, connector);
  return {
    table(statement, given) {
      const held = { source: name, statement: connector.check(statement) };
      // A database types its own cells, so it takes no locale.
      const { cautions, ...options } = contentOptions('table', given, ['title', 'columns', 'key', 'cautions']);
      return liveTable(held, options, asCaution([...checkValue('Invalid table: cautions', cautions ?? [], STRINGS)]));
    },
  };
}
