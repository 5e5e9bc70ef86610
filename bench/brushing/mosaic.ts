// Serves Mosaic's dashboard, and answers its REST connector from DuckDB in Arrow.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DuckDBInstance } from '@duckdb/node-api';
import { withConnection } from '../../examples/docs/drivers/duckdb.ts';
import { bundle, pageOf } from '../../scripts/bundle.ts';
import { peers } from '../built.ts';
import { type Network, type Side, STEPS } from './side.ts';

const SELECTORS = { charts: '.plot', bars: '[data-index] > rect', figures: '.figure' };

export async function mosaicSide(instance: DuckDBInstance, network: Network): Promise<Side> {
  const define = { STEPS: JSON.stringify(STEPS) };
  const html = pageOf(await bundle('./bench/peers/mosaic-page.js', { define }), 'Mosaic', '');

  // Each query has a connection of its own, as ours has, so that they run side by side.
  const columnsOf = (sql: string): Promise<Record<string, unknown[]>> =>
    withConnection(instance, new AbortController().signal, async (connection) => {
      const columns = Object.entries((await connection.runAndReadAll(sql)).getColumnsObjectJS());
      return Object.fromEntries(columns.map(([name, cells]) => [name, cells.map(withoutBigint)]));
    });

  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return void response.setHeader('content-type', 'text/html').end(html);
    const { type, sql } = (await json(request)) as { type: 'exec' | 'arrow'; sql: string };
    if (network.delayMs > 0) await sleep(network.delayMs);
    const columns = await columnsOf(sql);
    response.end(type === 'arrow' ? peers.arrow(columns) : undefined);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    selectors: SELECTORS,
    async open(page) {
      await columnsOf('drop schema if exists mosaic cascade');
      await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
      for (const last of [page.locator('.plot > svg').nth(3), page.locator('td').first()]) await last.waitFor();
      await page.locator(SELECTORS.figures).first().waitFor();
      return page;
    },
    close: () => server.close().closeAllConnections(),
  };
}

function withoutBigint(cell: unknown): unknown {
  return typeof cell === 'bigint' ? Number(cell) : cell;
}
