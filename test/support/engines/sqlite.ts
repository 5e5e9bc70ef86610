import { createRequire } from 'node:module';
import { sqliteRun } from '../../../examples/docs/drivers/sqlite.ts';

function open() {
  try {
    const Database = createRequire(new URL('../../sqlite/package.json', import.meta.url))('better-sqlite3');
    return new Database(':memory:');
  } catch (cause) {
    throw new Error('better-sqlite3 could not be loaded. Install it with: npm run setup:sqlite', { cause });
  }
}

export async function startSqlite() {
  const db = open();
  return {
    dialect: 'sqlite',
    run: sqliteRun(db),
    plainRun: (sql, params = []) => db.prepare(sql).all(params),
    async exec(sql) {
      db.exec(sql);
    },
    async stop() {
      db.close();
    },
  };
}
