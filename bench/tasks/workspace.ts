// The folder that the servers work in, and its database. DuckDB gets the same data, to judge the figures.
import { execFileSync } from 'node:child_process';
import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import * as madeUp from './made-up.ts';

interface Postgres {
  url: string;
  stop(): Promise<void>;
}

const makers: {
  startPostgres(schema: string, tables: Record<string, object[]>): Promise<Postgres>;
  writeWorkbook(path: string, sheet: string, records: object[]): Promise<void>;
} = await import(new URL('../servers/index.js', import.meta.url).href);

export const PACKAGES: string = new URL('../servers/node_modules/', import.meta.url).pathname;
const DATASETS = 'node_modules/vega-datasets/data';
const FLIGHTS =
  'create table flights (date timestamp, delay integer, distance integer, origin text, destination text);';

export type Row = (string | number)[];

export interface Workspace {
  folder: string;
  postgres: Postgres;
  /** Runs git in the repository, and gives its output. */
  git(...args: string[]): string;
  /** DuckDB's answer. It has the made-up records as tables, and reads vega-datasets' files by name. */
  judge(sql: string): Promise<Row[]>;
}

export async function makeWorkspace(folder: string): Promise<Workspace> {
  const at = (name: string): string => join(folder, name);
  await mkdir(at('repo'), { recursive: true });
  const duckdb = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
  await duckdb.run(`set file_search_path = '${DATASETS}'`);
  const { orders, targets, expenses, requests, risks } = madeUp;
  for (const [name, records] of Object.entries({ orders, targets, expenses, requests })) {
    await duckdb.run(`create table ${name} as select unnest(from_json($1, json_structure($1)), recursive := true)`, [
      JSON.stringify(records),
    ]);
  }

  for (const name of ['seattle-weather.csv', 'movies.json', 'airports.csv']) await cp(join(DATASETS, name), at(name));
  await cp(join(PACKAGES, 'commander-13.1/Readme.md'), at('manual.md'));
  await writeFile(at('issues.json'), JSON.stringify(madeUp.issues));
  await writeFile(at('deploy.log'), madeUp.deployLog);
  await writeFile(at('worker.log'), madeUp.workerLog);
  await writeFile(at('access.log'), requests.map(({ line }) => `${line}\n`).join(''));
  const graph = [
    ...madeUp.entities.map((entity) => ({ type: 'entity', ...entity })),
    ...madeUp.relations.map((relation) => ({ type: 'relation', ...relation })),
  ];
  await writeFile(at('memory.jsonl'), graph.map((item) => JSON.stringify(item)).join('\n'));

  const countries = await duckdb.runAndReadAll(
    `select * replace (income::double as income, population::double as population) from 'gapminder-health-income.csv'`,
  );
  await makers.writeWorkbook(at('countries.xlsx'), 'Countries', countries.getRowObjects());
  await makers.writeWorkbook(at('risks.xlsx'), 'Register', risks);
  await makers.writeWorkbook(at('targets.xlsx'), 'Targets', targets);
  await makers.writeWorkbook(at('expenses.xlsx'), 'Claims', expenses);

  const git = (...args: string[]): string => runGit(at('repo'), args);
  await makeHistory(at('repo'));
  const flights = JSON.parse(await readFile(join(DATASETS, 'flights-20k.json'), 'utf8'));
  return {
    folder,
    git,
    postgres: await makers.startPostgres(madeUp.shopSchema + FLIGHTS, { orders, flights }),
    judge: async (sql) => (await duckdb.runAndReadAll(sql)).getRowsJS().map((row) => row.map(plainCell)),
  };
}

const plainCell = (cell: unknown): string | number => (typeof cell === 'string' ? cell : Number(cell));

function runGit(cwd: string, args: string[], env: Record<string, string> = {}): string {
  return execFileSync('git', args, { cwd, encoding: 'utf8', env: { PATH: process.env.PATH, HOME: cwd, ...env } });
}

/** The code is that of three releases of Commander, so the diffs are real. The last release is left uncommitted. */
async function makeHistory(repo: string): Promise<void> {
  runGit(repo, ['init', '--quiet', '--initial-branch=main']);
  const checkOut = (release: string): Promise<void> =>
    cp(join(PACKAGES, release, 'lib'), join(repo, 'lib'), { recursive: true });
  const releases = new Map([
    [0, '12'],
    [madeUp.commits.length - 1, '13'],
  ]);
  for (const [index, { author, seconds, message }] of madeUp.commits.entries()) {
    const release = releases.get(index);
    if (release) {
      await checkOut(`commander-${release}`);
      runGit(repo, ['add', '.']);
    }
    const identity = ['-c', `user.name=${author}`, '-c', `user.email=${author}@example.org`];
    const dates = { GIT_AUTHOR_DATE: `${seconds} +0000`, GIT_COMMITTER_DATE: `${seconds} +0000` };
    runGit(repo, [...identity, 'commit', '--quiet', '--allow-empty', '--message', message], dates);
    if (release) runGit(repo, ['tag', `v${release}`]);
  }
  await checkOut('commander-13.1');
}
