// The twenty tasks: what the person asks, and what the model must have received to answer.
// They were fixed before any was run through the proxy. None may be dropped, resized or reworded for its result.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CRASH, DEPLOY_FAULT, entities, issues, risks, shopColumns } from './made-up.ts';
import type { Row, Workspace } from './workspace.ts';

export interface Needs {
  /** Passages to read, or the rows from which a figure can be worked out. The cells of each must stand together. */
  facts: Row[];
  /** The figures themselves, each after its label. They make the facts needless. */
  figures?: Row[];
}

export interface Task {
  ask: string;
  needs(workspace: Workspace): Needs | Promise<Needs>;
}

function passages(texts: string[]): Needs {
  const lines = texts.flatMap((text) => text.split('\n')).map((line) => line.trim());
  return { facts: lines.filter(Boolean).map((line) => [line]) };
}

function changedLines(diff: string): Needs {
  return passages(diff.split('\n').filter((line) => /^[-+](?![-+]{2} )/.test(line)));
}

/** The first statement gives the figures, and the others the rows that they come from. */
function judged(figures: string, ...rows: string[]): Task['needs'] {
  return async ({ judge }) => ({
    figures: await judge(figures),
    facts: (await Promise.all(rows.map(judge))).flat(),
  });
}

const ORDERS = 'select placed_at, total_amount from orders';
const REVENUE = 'select region, sum(total_amount) as revenue from orders group by 1';
const DEPARTURES = `select origin, count(*) as flights from 'flights-20k.json' group by 1`;
const COUNTRIES = `'gapminder-health-income.csv'`;

export const READING: Record<string, Task> = {
  schema: {
    ask: 'What tables does the shop’s database have, and what is in each?',
    needs: () => ({ facts: shopColumns.flatMap(([table, columns]) => columns.map((column) => [table, column])) }),
  },
  issues: {
    ask: 'Go through the 30 issues in issues.json. Which are duplicates?',
    needs: () => passages(issues.flatMap(({ title, body }) => [title, body])),
  },
  deploy: {
    ask: 'Something went wrong during the deploy. What does deploy.log say?',
    needs: () => passages(DEPLOY_FAULT),
  },
  crash: {
    ask: 'The worker has just died. Why? See worker.log.',
    needs: () => passages(CRASH),
  },
  manual: {
    ask: 'Read manual.md, and write me a cheat sheet.',
    needs: async ({ folder }) => passages([await readFile(join(folder, 'manual.md'), 'utf8')]),
  },
  review: {
    ask: 'Review my uncommitted changes.',
    needs: ({ git }) => changedLines(git('diff')),
  },
  release: {
    ask: 'What changed in the code between v12 and v13?',
    needs: ({ git }) => changedLines(git('diff', 'v12', 'v13')),
  },
  recall: {
    ask: 'What do you remember about billing?',
    needs: () => passages(entities.flatMap(({ observations }) => observations).filter((text) => /billing/.test(text))),
  },
  tidy: {
    ask: 'Go through all that you remember. What is there twice?',
    needs: () => passages(entities.flatMap(({ name, observations }) => [name, ...observations])),
  },
  risks: {
    ask: 'Which risks in risks.xlsx have a weak mitigation?',
    needs: () => ({ facts: risks.map(({ Id, Risk, Mitigation }) => [Id, Risk, Mitigation]) }),
  },
};

export const FIGURES: Record<string, Task> = {
  months: {
    ask: 'What was the revenue in each month of 2025?',
    needs: judged('select placed_at[:7], sum(total_amount) from orders group by 1', ORDERS),
  },
  delays: {
    ask: 'Which ten airports with 100 flights or more have the worst mean delay?',
    needs: judged(
      `select origin, avg(delay) from 'flights-20k.json' group by 1 having count(*) >= 100 order by 2 desc limit 10`,
      `select date::varchar, delay, origin from 'flights-20k.json'`,
    ),
  },
  targets: {
    ask: 'How far is each region’s revenue from its target in targets.xlsx?',
    needs: judged(
      `select region, revenue - target from (${REVENUE}) join targets using (region)`,
      REVENUE,
      'from targets',
    ),
  },
  states: {
    ask: 'How many flights left each state? The airports are in airports.csv.',
    needs: judged(
      `select state, sum(flights) from (${DEPARTURES}) join 'airports.csv' on origin = iata group by 1`,
      DEPARTURES,
      `select iata, state from 'airports.csv' where iata in (select origin from 'flights-20k.json')`,
    ),
  },
  rain: {
    ask: 'How much rain fell in each year of seattle-weather.csv?',
    needs: judged(
      `select year(date)::varchar, sum(precipitation) from 'seattle-weather.csv' group by 1`,
      `select date::varchar, precipitation from 'seattle-weather.csv'`,
    ),
  },
  genres: {
    ask: 'What does a film of each genre gross worldwide, on average? See movies.json.',
    needs: judged(
      `select "Major Genre", avg("Worldwide Gross") from 'movies.json' where "Major Genre" is not null group by 1`,
      `select "Worldwide Gross", "Major Genre" from 'movies.json' where columns('Major Genre|Worldwide') is not null`,
    ),
  },
  failures: {
    ask: 'How many requests in access.log failed with a 5xx, for each path?',
    needs: judged(
      'select path, count(*) from requests where status >= 500 group by 1',
      'select line from requests where status >= 500',
    ),
  },
  authors: {
    ask: 'How many commits has each author made since July 2025?',
    needs: async ({ git, judge }) => {
      const log = git('log', '--since=2025-07-01T00:00:00Z', '--format=%h %an').trim().split('\n');
      const facts = log.map((line) => line.split(' '));
      const values = facts.map(([, author]) => `('${author}')`).join();
      return { facts, figures: await judge(`select col0, count(*) from (values ${values}) group by 1`) };
    },
  },
  people: {
    ask: 'How many people live in each region of countries.xlsx?',
    needs: judged(
      `select region, sum(population) from ${COUNTRIES} group by 1`,
      `select country, population, region from ${COUNTRIES}`,
    ),
  },
  expenses: {
    ask: 'What did each team claim in expenses.xlsx?',
    needs: judged('select Team, sum(Amount) from expenses group by 1', 'select Claim, Team, Amount from expenses'),
  },
};
