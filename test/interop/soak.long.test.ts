import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, test } from 'vitest';
import { decodeSlice } from '../../src/protocol/view-protocol.ts';
import { call, handleOf, newClient, read, textOf, watch } from '../support/connect.ts';
import { start } from '../support/processes.ts';

const CLIENTS = 50;
const STAGES = 10;
const OPERATIONS = 100_000;

test('100,000 mixed operations from 50 clients get right replies, in flat memory', { timeout: 1_500_000 }, async () => {
  const { match: url } = await start(
    process.execPath,
    ['--expose-gc', '--import', 'tsx', 'test/fixtures/soak-server.ts'],
    /http:\S+mcp/,
  );
  const open = async (era) => {
    const client = newClient(era);
    const transport = new StreamableHTTPClientTransport(new URL(era === '2026' ? url : `${url}/sessions`));
    await client.connect(transport);
    client.leave = () => transport.terminateSession().then(() => client.close());
    return client;
  };
  const eraOf = (index) => (index % 2 ? '2025' : '2026');
  const clients = await Promise.all(Array.from({ length: CLIENTS }, (_, index) => open(eraOf(index))));
  const health = async () => JSON.parse((await read(clients[0], 'x://health'))[0].text);
  const { listeners } = await health();
  const wrong = [];
  const compare = (got, wanted) => got === wanted || wrong.push({ got, wanted });

  // Of every 50 turns: 2 make a table, 14 page it, 1 subscribes and disconnects, and 33 read.
  async function work(client, index, stage) {
    let table = {};
    for (let turn = 0; turn < OPERATIONS / CLIENTS / STAGES; turn++) {
      const mark = `${stage}-${index}-${turn}`;
      if (turn % 25 === 0) table = { mark, handle: handleOf(await call(client, 'table', { mark })) };
      else if (turn % 25 <= 7) {
        const query = { sort: { column: 0, descending: true }, offset: 800 + turn };
        const reply = textOf(await call(client, 'vitrine_view', { handle: table.handle, ask: 'page', query }));
        compare(
          String(JSON.parse(decodeSlice(reply)?.text ?? '{}').rows?.[0].cells ?? reply),
          `${200 - turn},${table.mark}`,
        );
      } else if (turn % 50 === 10) {
        const visitor = await open(eraOf(index));
        const uri = `x://a/kind0/${mark}`;
        const heard = await watch(visitor, [uri]);
        while (heard.updated.length === 0) await call(client, 'touch', { uri });
        compare([...new Set(heard.updated)].join(), uri);
        await visitor.leave();
      } else
        compare(
          (await read(client, `x://t${index}/kind${turn % 100}/${mark}`))[0].text,
          `t${index} ${turn % 100} ${mark}`,
        );
    }
  }

  const heaps = [];
  for (let stage = 0; stage < STAGES; stage++) {
    await Promise.all(clients.map((client, index) => work(client, index, stage)));
    heaps.push((await health()).heap / 2 ** 20);
  }
  console.info(`Server heap after each tenth, in MiB: ${heaps.map((heap) => heap.toFixed(1)).join(', ')}`);
  expect(wrong).toEqual([]);
  // The store is full within the first tenth. Single readings wander by a few MiB, so the trend is what is checked.
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  expect(mean(heaps.slice(6)) - mean(heaps.slice(1, 5))).toBeLessThan(4);
  await expect.poll(async () => (await health()).listeners).toBe(listeners);
  await Promise.all(clients.map((client) => client.leave()));
});
