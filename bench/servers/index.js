// What the servers' data is made with: a PostgreSQL that needs no installing, and a writer of workbooks.
import { PGlite } from '@electric-sql/pglite';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';
import ExcelJS from 'exceljs';

export async function startPostgres(schema, tables) {
  const db = await PGlite.create();
  await db.exec(schema);
  for (const [name, rows] of Object.entries(tables)) {
    await db.query(`insert into ${name} select * from json_populate_recordset(null::${name}, $1)`, [rows]);
  }
  const server = new PGLiteSocketServer({ db, host: '127.0.0.1', port: 0, maxConnections: 4 });
  await server.start();
  return {
    url: `postgresql://postgres@${server.getServerConn()}/postgres`,
    async stop() {
      await server.stop();
      await db.close();
    },
  };
}

export function writeWorkbook(path, sheet, records) {
  const workbook = new ExcelJS.Workbook();
  workbook.addWorksheet(sheet).addRows([Object.keys(records[0]), ...records.map(Object.values)]);
  return workbook.xlsx.writeFile(path);
}
