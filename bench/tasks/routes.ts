// The calls that a capable model makes for each task. A route is not told whether there is a proxy: it goes by the
// question and by the answers so far. It is left as soon as those answers hold what the task needs.
import { join } from 'node:path';
import { check } from '../measure.ts';
import type { ServerName } from './servers.ts';

export interface Step {
  server: ServerName;
  name: string;
  arguments: Record<string, unknown>;
}

/** Yields each call, and is given the text of its answer. */
export type Steps<Result = void> = Generator<Step, Result, string>;

const PAGE = 40_000;
const SCHEMA = `select table_name, column_name, data_type from information_schema.columns
  where table_schema = 'public' order by table_name, ordinal_position`;

function* call(server: ServerName, name: string, args: Step['arguments'] = {}): Steps<string> {
  return yield { server, name, arguments: args };
}

/** A route may name only what an answer has shown. */
function mustShow(answer: string, names: string[]): void {
  for (const name of names) check(answer.includes(name), `a route uses "${name}", which it was not shown`);
}

function found(pattern: RegExp, answer: string): string {
  const match = pattern.exec(answer)?.[1];
  check(match !== undefined, `a route needs ${pattern}, and was given: ${answer.slice(-2000)}`);
  return match as string;
}

const handleIn = (answer: string): string => found(/vitrine:\/\/results\/([0-9a-f]{32})/, answer);

function ask(server: ServerName, about: string, question: Step['arguments']): Steps<string> {
  return call(server, 'vitrine_read_result', { handle: handleIn(about), ...question });
}

function* askSql(server: ServerName, summary: string, columns: string[], sql: string): Steps {
  mustShow(summary, columns);
  yield* ask(server, summary, { sql });
}

/** Makes a call, and if its result is held, reads all of the original. */
function* readAll(server: ServerName, name: string, args: Step['arguments']): Steps {
  const summary = yield* call(server, name, args);
  const length = Number(found(/result of ([\d,]+) characters/, summary).replaceAll(',', ''));
  for (let offset = 0; offset < length; offset += PAGE) {
    yield* ask(server, summary, { part: 'original', offset, limit: PAGE });
  }
}

/** The database works out what it can, once the model has seen its tables. */
function* queryDatabase(names: string[], sql: string): Steps<string> {
  mustShow(yield* call('postgres', 'query', { sql: SCHEMA }), names);
  return yield* call('postgres', 'query', { sql });
}

/** Reads the first page of a workbook's only sheet. */
function* openSheet(fileAbsolutePath: string): Steps<{ sheets: string; sheetName: string; page: string }> {
  const sheets = yield* call('excel', 'excel_describe_sheets', { fileAbsolutePath });
  const sheetName = found(/"name": "(.+)"/, sheets);
  return { sheets, sheetName, page: yield* call('excel', 'excel_read_sheet', { fileAbsolutePath, sheetName }) };
}

const readFile = (folder: string, name: string, options = {}): Steps<string> =>
  call('files', 'read_text_file', { path: join(folder, name), ...options });

export const ROUTES: Record<string, (folder: string) => Steps<unknown>> = {
  schema: () => readAll('postgres', 'query', { sql: SCHEMA }),
  issues: (folder) => readAll('files', 'read_text_file', { path: join(folder, 'issues.json') }),
  *deploy(folder) {
    yield* ask('files', yield* readFile(folder, 'deploy.log'), { search: 'error' });
  },
  crash: (folder) => readFile(folder, 'worker.log', { tail: 100 }),
  manual: (folder) => readAll('files', 'read_text_file', { path: join(folder, 'manual.md') }),
  review: (folder) => readAll('git', 'git_diff', { path: join(folder, 'repo') }),
  release: (folder) => readAll('git', 'git_diff', { path: join(folder, 'repo'), source: 'v12', target: 'v13' }),
  recall: () => readAll('memory', 'search_nodes', { query: 'billing' }),
  *tidy() {
    const summary = yield* call('memory', 'read_graph');
    const part = found(/Part (\d+): Table "entities"/, summary);
    const rows = Number(found(/"entities": (\d+) rows/, summary));
    for (let offset = 0; offset < rows; ) {
      const page = yield* ask('memory', summary, { part, offset, limit: rows });
      offset = Number(found(/Rows \d+ to (\d+)/, page));
    }
  },
  risks: (folder) => openSheet(join(folder, 'risks.xlsx')),

  months: () =>
    queryDatabase(
      ['orders', 'placed_at', 'total_amount'],
      `select to_char(placed_at, 'YYYY-MM') as month, sum(total_amount) as revenue from orders
       where extract(year from placed_at) = 2025 group by 1 order by 1`,
    ),
  delays: () =>
    queryDatabase(
      ['flights', 'origin', 'delay'],
      'select origin, avg(delay) as delay from flights group by 1 having count(*) >= 100 order by 2 desc limit 10',
    ),
  *targets(folder) {
    const sql = 'select region, sum(total_amount) as revenue from orders group by 1';
    yield* queryDatabase(['orders', 'region', 'total_amount'], sql);
    yield* openSheet(join(folder, 'targets.xlsx'));
  },
  *states(folder) {
    const airports = yield* readFile(folder, 'airports.csv');
    mustShow(airports, ['iata', 'state']);
    const counts = yield* queryDatabase(['flights', 'origin'], 'select origin, count(*) as n from flights group by 1');
    yield* ask('files', airports, {
      tables: [{ name: 'counts', handle: handleIn(counts) }],
      sql: 'select state, sum(n) from t join counts on origin = iata group by 1',
    });
  },
  *rain(folder) {
    const sql = 'select year(date), sum(precipitation) from t group by 1';
    yield* askSql('files', yield* readFile(folder, 'seattle-weather.csv'), ['date', 'precipitation'], sql);
  },
  *genres(folder) {
    const sql = 'select "Major Genre", avg("Worldwide Gross") from t group by 1';
    yield* askSql('files', yield* readFile(folder, 'movies.json'), ['Major Genre', 'Worldwide Gross'], sql);
  },
  *failures(folder) {
    const sql = String.raw`select regexp_extract(text, '"\w+ (\S+)', 1) as path, count(*) from t
      where regexp_matches(text, 'HTTP/[\d.]+" 5\d\d ') group by 1`;
    yield* askSql('files', yield* readFile(folder, 'access.log'), ['text', 'HTTP/1.1" '], sql);
  },
  *authors(folder) {
    const since = '2025-07-01T00:00:00Z';
    const log = yield* call('git', 'git_log', { path: join(folder, 'repo'), since, maxCount: 1000 });
    yield* askSql('git', log, ['author'], 'select author, count(*) from t group by 1');
  },
  people: (folder) => openSheet(join(folder, 'countries.xlsx')),
  *expenses(folder) {
    const fileAbsolutePath = join(folder, 'expenses.xlsx');
    const { sheets, sheetName, page } = yield* openSheet(fileAbsolutePath);
    const read = (range: string): Steps<string> =>
      call('excel', 'excel_read_sheet', { fileAbsolutePath, sheetName, range });
    mustShow(page, ['Amount']);
    const lastRow = found(/"usedRange": "A1:\D+(\d+)/, sheets);
    if (page.includes('This stands for a result')) {
      // The first page has shown that size is no obstacle.
      const whole = yield* read(`A1:E${lastRow}`);
      yield* askSql('excel', whole, ['Team', 'Amount'], 'select Team, sum(Amount) from t group by 1');
    } else {
      // Without the columns after Amount, the rest fits in one result, where the server suggests two.
      yield* read(`${found(/"range": "(A\d+)/, page)}:E${lastRow}`);
    }
  },
};
