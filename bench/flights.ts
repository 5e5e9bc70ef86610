// Real flights, from the U.S. Bureau of Transportation Statistics by way of vega-datasets.
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';

export interface Flight {
  date: string;
  delay: number;
  distance: number;
  origin: string;
  destination: string;
}

export const FLIGHTS_FILE = 'node_modules/vega-datasets/data/flights-3m.parquet';

// Parts of questions about them.
export const late: object[] = [
  { op: 'mean', column: 'delay', as: 'late' },
  { op: 'count', as: 'flights' },
];
export const over60: object = { column: 'delay', op: '>', value: 60 };

/** DuckDB on one thread, with the first flights in memory as the table `flights`. */
export async function flightsDatabase(length: number): Promise<DuckDBConnection> {
  const database = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
  await database.run(`create table flights as select * from '${FLIGHTS_FILE}' limit ${length}`);
  return database;
}

/** As JSON, which is how rows from a file or an API arrive. */
export async function flightsJson(database: DuckDBConnection): Promise<string> {
  const record =
    "{date: strftime(date, '%Y-%m-%dT%H:%M:%S.000Z'), delay: delay, distance: distance, origin: origin, destination: destination}";
  const lines = await database.runAndReadAll(`select to_json(${record})::varchar from flights`);
  return `[${lines.getColumns()[0]?.join()}]`;
}
