import { Vitrine } from 'mcp-vitrine';
import { sqlSource } from 'mcp-vitrine/sql';
import pg from 'pg';
import { z } from 'zod';

const vitrine = new Vitrine();
const pool = new pg.Pool().on('error', console.error);
const shop = vitrine.source('shop', sqlSource({ dialect: 'postgres', run: (sql, params) => pool.query(sql, params) }));

vitrine.registerTool('orders', { inputSchema: z.object({ year: z.number() }) }, ({ year }) =>
  shop.table(
    { sql: 'select * from orders where year = $1 order by placed desc', params: [year] },
    { title: 'Orders', key: 'id', columns: ['customer', { name: 'total', total: 'sum' }] },
  ),
);
