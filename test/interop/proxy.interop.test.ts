// The proxy in front of servers that others wrote, with the strict client of SDK v2.
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { APPS, call, handleOf, read, textOf, watch } from '../support/connect.ts';
import { freePort, start } from '../support/processes.ts';
import { clientOf, originalOf, proxied } from '../support/proxy.ts';
import { node22, pythonWithMcp } from './support.ts';

const DATA = resolve('node_modules/vega-datasets/data');
const reference = (name, ...args) => [
  node22(),
  `test/interop/outside/node_modules/@modelcontextprotocol/server-${name}/dist/index.js`,
  ...args,
];

/** The same server, directly and behind the proxy. Each client has listed the tools, so it checks their results. */
async function bothWays(server, capabilities) {
  const connect = async (command) => {
    const logged = [];
    const prepare = (client) => {
      client.setNotificationHandler('notifications/message', ({ params }) => logged.push(params.data));
      if (capabilities?.roots) client.setRequestHandler('roots/list', () => ({ roots: [{ uri: 'file:///work' }] }));
      if (capabilities?.elicitation) {
        client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { name: 'Ada' } }));
      }
      if (!capabilities?.sampling) return;
      const content = { type: 'text', text: 'Sampled' };
      client.setRequestHandler('sampling/createMessage', () => ({ model: 'none', role: 'assistant', content }));
    };
    const client = await clientOf(command, { capabilities, prepare });
    await client.listTools();
    return Object.assign(client, { logged });
  };
  return Promise.all([connect(server), connect(await proxied(server))]);
}

async function judge(sql) {
  const duck = await (await DuckDBInstance.create()).connect();
  return (await duck.runAndReadAll(sql)).getRows().map((row) => row.join(' | '));
}

const answerTo = async (client, held, question) =>
  textOf(await call(client, 'vitrine_read_result', { handle: handleOf(held), ...question }))
    .split('\n')
    .slice(2)
    .filter((line) => !line.startsWith('For more'));

const topThree = (column) => ({
  groupBy: [{ column }],
  aggregate: [{ op: 'count', as: 'n' }],
  sort: { column: 'n', descending: true },
  limit: 3,
});

test('server-everything gives the same through the proxy', async () => {
  const [direct, client] = await bothWays(reference('everything'), { roots: {}, sampling: {}, elicitation: {} });
  const calls = [
    ['echo', { message: 'Hello, 東京' }],
    ['get-annotated-message', { messageType: 'error', includeImage: true }],
    ['get-resource-links', { count: 2 }],
    ['get-structured-content', { location: 'Chicago' }],
    ['get-tiny-image', {}],
    ['get-roots-list', {}],
    ['trigger-sampling-request', { prompt: 'Hi' }],
    ['trigger-elicitation-request', {}],
  ];
  for (const [name, args] of calls) {
    const result = await call(client, name, args);
    expect([result.isError, result]).toEqual([undefined, await call(direct, name, args)]);
  }
  expect(client.getServerCapabilities()).toEqual({ ...direct.getServerCapabilities(), ...APPS });
  const { uri } = (await direct.listResources()).resources[0];
  const ref = { type: 'ref/prompt', name: 'completable-prompt' };
  for (const ask of [
    (each) => call(each, 'get-sum', { a: 'one' }),
    (each) => each.listResources(),
    (each) => each.listResourceTemplates(),
    (each) => read(each, uri),
    (each) => each.listPrompts(),
    (each) => each.getPrompt({ name: 'args-prompt', arguments: { city: 'Ulm' } }),
    (each) => each.complete({ ref, argument: { name: 'department', value: 'E' } }),
  ]) {
    expect(await ask(client)).toEqual(await ask(direct));
  }

  const steps = [];
  const slow = { name: 'trigger-long-running-operation', arguments: { duration: 0.6, steps: 3 } };
  await client.callTool(slow, { onprogress: ({ progress }) => steps.push(progress) });
  expect(steps.slice(0, 2)).toEqual([1, 2]);
  const heard = await watch(client, [uri]);
  await call(client, 'toggle-subscriber-updates', {});
  await expect.poll(() => heard.updated).toContain(uri);
  expect(client.logged).toContainEqual(expect.stringContaining(uri));
  expect(client.stderr()).toBe(direct.stderr());
});

test('server-filesystem: data is held, and a source file passes whole', async () => {
  const [direct, client] = await bothWays(reference('filesystem', DATA, resolve('src')));
  const file = (each, path) => call(each, 'read_text_file', { path });
  for (const [name, column] of [
    ['birdstrikes.csv', 'Origin State'],
    ['flights-20k.json', 'origin'],
  ]) {
    const held = await file(client, `${DATA}/${name}`);
    expect(await answerTo(client, held, topThree(column))).toEqual(
      await judge(`select "${column}", count(*) as n from '${DATA}/${name}' group by 1 order by n desc limit 3`),
    );
  }
  const quakes = await file(client, `${DATA}/earthquakes.json`);
  expect(await answerTo(client, quakes, { path: 'features', ...topThree('properties.net') })).toEqual(
    await judge(`select f.properties.net, count(*) as n from (select unnest(features) as f from '${DATA}/earthquakes.json')
      group by 1 order by n desc limit 3`),
  );
  const cars = `${DATA}/cars.json`;
  expect(await originalOf(client, handleOf(await file(client, cars)))).toBe(await readFile(cars, 'utf8'));
  expect(textOf(await call(client, 'directory_tree', { path: resolve('src') }))).toMatch(/^JSON/);

  for (const ask of [
    (each) => file(each, resolve('src/server/resources.test.ts')),
    (each) => file(each, `${DATA}/missing.csv`),
    (each) => call(each, 'read_media_file', { path: `${DATA}/gimp.png` }),
    (each) => call(each, 'list_directory', { path: DATA }),
  ]) {
    expect(await ask(client)).toEqual(await ask(direct));
  }
});

test('a Python server: each way of returning rows gives the same table', async () => {
  const [direct, client] = await bothWays([pythonWithMcp(), 'test/interop/python-server.py'], { elicitation: {} });
  const expected = await judge(
    `select state, count(*) as n from '${DATA}/airports.csv' group by 1 order by n desc limit 3`,
  );
  for (const name of ['as_models', 'as_dicts', 'as_page', 'as_dump', 'as_csv']) {
    const small = await call(client, name, { count: 3 });
    expect(small.content.pop().text).toContain('too, as a table of 3 rows');
    expect(small).toEqual(await call(direct, name, { count: 3 }));
    const held = await call(client, name, { count: 5_000 });
    expect([held.content.length, held.structuredContent]).toEqual([1, undefined]);
    expect(await answerTo(client, held, topThree('state'))).toEqual(expected);
  }
  const ids = await call(client, 'ids');
  expect([ids.content.length, await originalOf(client, handleOf(ids))]).toEqual([1, textOf(await call(direct, 'ids'))]);
  expect(textOf(await call(client, 'vitrine_read_result', { handle: handleOf(ids), path: 'result[1]' }))).toContain(
    String(2n ** 62n + 1n),
  );
  expect(textOf(await call(client, 'skill'))).toMatch(/^Rendered\n\nTable: 1 row.*sky \| 4/s);
  expect([textOf(await call(client, 'greet')), client.logged]).toEqual(['Hello, Ada', ['Asking']]);
});

test('a Python server over HTTP keeps the digits of its ids', async () => {
  const port = await freePort();
  await start(pythonWithMcp(), ['test/interop/python-server.py', String(port)], /Uvicorn running/);
  const client = await clientOf(await proxied(`http://127.0.0.1:${port}/mcp`), { capabilities: { elicitation: {} } });
  const ids = await call(client, 'ids');
  expect(await answerTo(client, ids, { aggregate: [{ op: 'distinct', column: 'value' }] })).toEqual(['1000']);
  expect(ids.content).toHaveLength(1);
});

test('a Python server over HTTP may be killed and started again', async () => {
  const port = await freePort();
  const serve = () => start(pythonWithMcp(), ['test/interop/python-server.py', String(port)], /Uvicorn running/);
  const { stop } = await serve();
  const client = await clientOf(await proxied(`http://127.0.0.1:${port}/mcp`), { capabilities: { elicitation: {} } });
  client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { name: 'Ada' } }));
  expect(textOf(await call(client, 'greet'))).toBe('Hello, Ada');
  await stop();
  const { stop: stopAgain } = await serve();
  expect(textOf(await call(client, 'greet'))).toBe('Hello, Ada');
  expect(client.stderr()).toContain('a new one was opened');
  // It would wait for the proxy's stream to end.
  await stopAgain();
});
