// The proxy as a process between two pipes, and in front of an address.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { APPS, listen } from '../../test/support/connect.ts';
import { many } from '../../test/support/content.ts';
import { run } from '../../test/support/processes.ts';
import { proxied } from '../../test/support/proxy.ts';

const script = (source) => [process.execPath, '--eval', source];
const initialize = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } };

/** A server of a few lines: `answer` is the source of a function from a request to the JSON of its result. */
const answering = (answer) =>
  script(`require('readline').createInterface(process.stdin).on('line', (line) => {
    const request = JSON.parse(line);
    if ('id' in request) console.log('{"jsonrpc":"2.0","id":' + JSON.stringify(request.id) + ',"result":' + (${answer})(request) + '}');
  })`);

async function started(server, ...flags) {
  const [command, ...args] = await proxied(server, ...flags);
  const child = spawn(command, args);
  onTestFinished(() => child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  let [stderr, id] = ['', 0];
  child.stderr.on('data', (chunk) => {
    stderr += chunk;
  });
  const next = async () => (await lines.next()).value;
  const ask = async (method, params) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: id++, method, params })}\n`);
    return JSON.parse(await next());
  };
  return { child, next, ask, exit: once(child, 'exit').then(([code]) => code), stderr: () => stderr };
}

/** A process that has ended may stay listed until something reaps it. */
function isRunning(pid) {
  try {
    return process.platform === 'linux'
      ? !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
      : process.kill(pid, 0);
  } catch {
    return false;
  }
}

test('lines pass byte for byte, both ways', async () => {
  const { child, next, exit } = await started(script('process.stdin.pipe(process.stdout)'));
  const lines = [
    '{ "jsonrpc": "2.0", "id": 1, "method": "x/y", "params": {"n": 12345678901234567890, "f": 1.0, "s": "\\u00e9"} }',
    'Starting up…',
    '[{"jsonrpc":"2.0","method":"a"}]',
    'null',
    JSON.stringify({ jsonrpc: '2.0', method: 'x/z', params: { text: '東'.repeat(3_000_000) } }),
  ];
  child.stdin.end(lines.join('\n'));
  for (const line of lines) expect((await next()) === line).toBe(true);
  expect(await exit).toBe(0);
});

test.each([
  ['console.error("No database"); process.exitCode = 7', 7, 'No database\n'],
  ['process.kill(process.pid, "SIGKILL")', 137, ''],
])('the stderr and the exit of the server are ours: %s', async (source, code, words) => {
  const { exit, stderr } = await started(script(source));
  expect(await exit).toBe(code);
  await expect.poll(stderr).toBe(words);
});

test.each([
  [['--', 'no-such-command'], 3, 'The command "no-such-command" was not found.'],
  [[], 2, 'Name the server'],
  [['--over', '8k', '--', 'node'], 2, 'a whole number'],
  [['--locale', 'xx_1', '--', 'node'], 2, 'a locale that Intl knows'],
  [['--tools', '', '--', 'node'], 2, 'a name or a pattern'],
])('%j ends with %i', async (args, code, words) => {
  const ended = await run(process.execPath, ['dist/cli.js', 'proxy', ...args]);
  expect(ended).toEqual({ code, stdout: '', stderr: expect.stringContaining(words) });
});

test.each(['end', 'SIGTERM', 'SIGKILL'])('a stubborn server and its child do not outlive %s', async (how) => {
  const stubborn = 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 100000); console.log(process.pid);';
  const parent = `${stubborn} require('child_process').spawn(process.execPath, ['-e', '${stubborn}'], { stdio: 'inherit' })`;
  const { child, next, exit } = await started(script(parent));
  const pids = [Number(await next()), Number(await next())];
  expect(pids.map(isRunning)).toEqual([true, true]);
  if (how === 'end') child.stdin.end();
  else child.kill(how);
  await exit;
  await expect.poll(() => pids.map(isRunning)).toEqual([false, false]);
});

test('a server with tools alone, listed in pages, gets the page and keeps the digits of its numbers', async () => {
  const rows = many(1_000, (index) => `{"id":9007199254740${String(index).padStart(3, '0')}000}`).join();
  const { ask, child, next, exit } = await started(
    answering(`({ method, params }) => ({
      initialize: '{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"a","version":"1"}}',
      'tools/list': params?.cursor === '' ? '{"tools":[{"name":"ids"}]}' : '{"tools":[{"name":"first"}],"nextCursor":""}',
      'tools/call': '{"content":[],"structuredContent":{"rows":[${rows}]}}',
    })[method]`),
  );
  expect((await ask('initialize', initialize)).result.capabilities).toEqual({ tools: {}, resources: {}, ...APPS });
  expect((await ask('tools/call', { name: 'ids' })).result.content[0].text).toContain('9007199254740001000');
  expect((await ask('tools/list')).result.tools).toHaveLength(4);
  expect((await ask('tools/list', { cursor: '' })).result.tools).toHaveLength(1);
  const [{ uri }] = (await ask('resources/list')).result.resources;
  expect((await ask('resources/read', { uri })).result.contents[0].text).toContain('<main data-quiet>');

  // An answer that is being held when the server ends still goes out.
  child.stdin.end('{"jsonrpc":"2.0","id":"last","method":"tools/call","params":{"name":"ids"}}\n');
  expect([await next(), await exit]).toEqual([expect.stringContaining('1,000 rows'), 0]);
});

test.each(['application/json', 'text/event-stream'])('%s: numbers keep their digits over HTTP', async (type) => {
  const numbers = '{"id":9007199254740993,"price":1.0,"note":"1.0 \\"2.50\\""}';
  const tools = `{"tools":[{"name":"a","inputSchema":{"default":${numbers}}}],"nextCursor":"2"}`;
  const bodies = [];
  const url = await listen(async (request, response) => {
    const { id, method } = JSON.parse(bodies[bodies.push((await request.toArray()).join('')) - 1]);
    const result = method === 'tools/list' ? tools : `{"content":[],"structuredContent":${numbers}}`;
    const answer = `{"jsonrpc":"2.0","id":${id},"result":${result}}`;
    const body = type === 'text/event-stream' ? `id: 12345678901234567890\r\ndata: ${answer}\r\n\r\n` : answer;
    response.writeHead(200, { 'content-type': type }).write(body.slice(0, body.indexOf('740993')));
    setTimeout(() => response.end(body.slice(body.indexOf('740993'))), 20);
  });
  const { child, next } = await started(url);
  for (const [id, method] of ['tools/list', 'tools/call'].entries()) {
    child.stdin.write(
      `{"jsonrpc":"2.0","id":${id},"method":"${method}","params":{"name":"a","arguments":${numbers}}}\n`,
    );
    expect([await next(), bodies[id]]).toEqual([expect.stringContaining(numbers), expect.stringContaining(numbers)]);
  }
});

test("a host's long answer reaches a server over HTTP whole", async () => {
  const bodies = [];
  const url = await listen(async (request, response) => {
    bodies.push((await request.toArray()).join(''));
    response.writeHead(202).end();
  });
  const line = `{"jsonrpc":"2.0","id":1,"result":{"text":"${'a'.repeat(300_000)}","n":1.0}}`;
  (await started(url)).child.stdin.write(`${line}\n`);
  await expect.poll(() => bodies.length).toBe(1);
  expect(bodies[0] === line).toBe(true);
});

test("a server's request that the host could not take is answered with an error", async () => {
  const asking = `
    console.log(JSON.stringify({ jsonrpc: '2.0', id: 5, method: 'x/y', params: { text: 'a'.repeat(11e6) } }));
    process.stdin.once('data', (line) => console.log(JSON.stringify({ method: 'got', params: JSON.parse(line) })));`;
  const { params } = JSON.parse(await (await started(script(asking))).next());
  expect([params.id, params.error.message]).toEqual([5, expect.stringMatching(/x\/y takes 10.5 MiB/)]);
});

test('a line past the limit ends the proxy, which says so', async () => {
  const endless = 'const chunk = Buffer.alloc(2 ** 20, 97); for (let n = 0; n < 260; n++) process.stdout.write(chunk)';
  const { exit, stderr } = await started(script(endless));
  expect(await exit).toBe(3);
  await expect.poll(stderr).toContain('longer than the limit of 256 MiB');
});

test('an address that is wrong, or refuses, gives an error that names the cause and no secret', async () => {
  const refusing = await listen((_, response) => response.writeHead(401).end('Log in'));
  for (const [url, cause] of [
    [refusing.replace('http:', 'https:'), 'SSL'],
    [refusing, 'HTTP 401 Log in'],
  ]) {
    const { ask, exit } = await started(`${url}?key=secret`);
    const { message } = (await ask('initialize', initialize)).error;
    expect([message.includes(cause), message.includes('secret'), await exit]).toEqual([true, false, 3]);
  }
});

test('over HTTP the headers go along, a dropped stream is answered, and the session is ended at the end', async () => {
  const seen = [];
  const answers = [
    (response) =>
      response
        .writeHead(200, { 'content-type': 'application/json', 'mcp-session-id': 's1' })
        .end('{"jsonrpc":"2.0","id":0,"result":{"protocolVersion":"2025-06-18"}}'),
    (response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(),
    (response) => response.end(),
  ];
  const url = await listen(({ method, headers }, response) => {
    seen.push([method, headers.authorization, headers['mcp-session-id'], headers['mcp-protocol-version']]);
    answers.shift()(response);
  });
  const { ask, child, exit } = await started(url, '--header', 'Authorization: Bearer T');
  await ask('initialize', initialize);
  expect((await ask('tools/call')).error.message).toContain('closed the connection without an answer');
  child.stdin.end();
  expect(await exit).toBe(0);
  expect(seen.slice(1)).toEqual(['POST', 'DELETE'].map((method) => [method, 'Bearer T', 's1', '2025-06-18']));
});
