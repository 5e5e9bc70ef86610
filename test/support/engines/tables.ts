// Makes tables in any of the engines, and opens statements as a result does.
import { sqlSource } from 'mcp-vitrine/sql';
import { connectors } from '../../../src/data/connector.ts';
import { readQuery } from '../../../src/data/read-query.ts';
import { declaredBy } from '../../../src/kinds/table/server/columns.ts';

const TYPES = {
  sqlite: { double: 'real', text: 'text', clock: 'text', instant: 'text', bytes: 'blob' },
  duckdb: { text: 'varchar', instant: 'timestamptz', bytes: 'blob' },
  postgres: { double: 'double precision', text: 'text', instant: 'timestamptz', bytes: 'bytea', json: 'jsonb' },
  mysql: { text: 'varchar(400)', clock: 'datetime(6)', instant: 'datetime(6)', real: 'float', bytes: 'blob' },
  trino: { text: 'varchar', clock: 'timestamp(6)', instant: 'timestamp(6) with time zone', bytes: 'varbinary' },
};

let tables = 0;

export const quoted = ({ dialect }, name) =>
  dialect === 'mysql' ? `\`${name.replaceAll('`', '``')}\`` : `"${name.replaceAll('"', '""')}"`;

export const mark = ({ dialect }, number) => (dialect === 'postgres' ? `$${number}` : '?');

const typeIn = (dialect, type) => TYPES[dialect][type] ?? (type === 'clock' ? 'timestamp' : type);

function literal(dialect, type, cell) {
  if (cell === null) return 'null';
  if (typeof cell === 'boolean') return String(cell);
  if (type === 'bytes') return { postgres: `'\\x${cell}'`, duckdb: `unhex('${cell}')` }[dialect] ?? `x'${cell}'`;
  let text = String(cell).replaceAll("'", "''");
  if (dialect === 'mysql') text = type === 'instant' ? text.replace('Z', '') : text.replaceAll('\\', '\\\\');
  if (dialect !== 'trino') return `'${text}'`;
  if (type === 'json') return `json '${text}'`;
  if (type === 'clock' || type === 'instant') text = text.replace('T', ' ').replace('Z', ' UTC');
  return `cast('${text}' as ${typeIn(dialect, type)})`;
}

/** `types` is by column: `text`, `double`, `clock`, `instant`, `bytes`, or a name that all engines know. */
export async function createTable(engine, types, rows) {
  const { dialect } = engine;
  const name = `table_${++tables}`;
  const columns = Object.entries(types);
  await engine.exec(
    `create table ${name} (${columns.map(([each, type]) => `${quoted(engine, each)} ${typeIn(dialect, type)}`)})`,
  );
  for (let start = 0; start < rows.length; start += 500) {
    const values = rows
      .slice(start, start + 500)
      .map((row) => `(${columns.map(([, type], index) => literal(dialect, type, row[index] ?? null))})`);
    await engine.exec(`insert into ${name} values ${values}`);
  }
  return name;
}

/** The table source, with `ask(question)` for its answer's rows as shown, and `sent` for all that `run` was given. */
export async function openTable(engine, statement, { timeZone = 'UTC', run = engine.run, ...options } = {}) {
  const sent = [];
  const recording = (sql, params, context) => {
    sent.push({ sql, params });
    return run(sql, params, context);
  };
  const connector = connectors.get(sqlSource({ dialect: engine.dialect, run: recording, timeoutMs: 100_000 }));
  const faults = [];
  const asker = { report: (error) => faults.push(`${error.message}\n${sent.at(-1).sql.slice(0, 3_000)}`) };
  const explained = (error) => Promise.reject(faults.length > 0 ? new Error(faults.pop()) : error);
  const stored = JSON.parse(
    JSON.stringify(connector.check(typeof statement === 'string' ? { sql: statement } : statement)),
  );
  const source = (await connector.describe(stored, declaredBy(options, { timeZone }), asker).catch(explained))(asker);
  const query = source.query.bind(source);
  source.query = (...asked) => query(...asked).catch(explained);
  const answer = (question = {}) => source.query(readQuery(question, source.columns, 1_000));
  const ask = async (question) => (await answer(question)).rows.map(({ shown }) => shown);
  return Object.assign(source, { answer, ask, sent });
}
