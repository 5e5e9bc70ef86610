// The result of a task is treated as that of the call which started it.
import { spawn } from 'node:child_process';
import { on } from 'node:events';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { handleOf, textOf } from '../../test/support/connect.ts';
import { proxied } from '../../test/support/proxy.ts';

const ROWS = `const rows = (count) => ({ content: [{ type: 'text', text: 'id,n\\n' + '1,2\\n'.repeat(count) }] });`;
const programOf = (source) => [process.execPath, '--input-type=module', '--eval', ROWS + source];

const ON_SDK_V1 = programOf(`
  import { InMemoryTaskStore } from '@modelcontextprotocol/sdk/experimental/tasks';
  import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
  import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
  import { z } from 'zod';
  const capabilities = { tasks: { requests: { tools: { call: {} } } } };
  const server = new McpServer({ name: 'tasks', version: '1' }, { capabilities, taskStore: new InMemoryTaskStore() });
  for (const name of ['report', 'raw']) {
    server.experimental.tasks.registerToolTask(name, { inputSchema: { count: z.number() } }, {
      async createTask({ count }, { taskStore }) {
        const task = await taskStore.createTask({ pollInterval: 10 });
        setTimeout(() => taskStore.storeTaskResult(task.taskId, 'completed', rows(count)), 20);
        return { task };
      },
      getTask: (_, { taskId, taskStore }) => taskStore.getTask(taskId),
      getTaskResult: (_, { taskId, taskStore }) => taskStore.getTaskResult(taskId),
    });
  }
  await server.connect(new StdioServerTransport());`);

test('2025: tasks/result is held, and still names its task', async () => {
  const [command, ...args] = await proxied(ON_SDK_V1, '--except', 'raw');
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command, args }));
  onTestFinished(() => client.close());
  const run = async (name, count) => {
    const steps = [];
    const call = { name, arguments: { count } };
    for await (const step of client.experimental.tasks.callToolStream(call, undefined, { task: {} })) steps.push(step);
    const { result } = steps.at(-1);
    expect(result._meta['io.modelcontextprotocol/related-task'].taskId).toBe(steps[0].task.taskId);
    return result;
  };
  const held = await run('report', 50_000);
  expect(textOf(held)).toMatch(/^Table: 50,000 rows.{0,2000}$/s);
  const question = { handle: handleOf(held), aggregate: [{ op: 'sum', column: 'n' }] };
  expect(textOf(await client.callTool({ name: 'vitrine_read_result', arguments: question }))).toMatch(/\n100000$/);
  expect(textOf(await run('report', 2))).toMatch(/^id,n\n1,2\n1,2\n+Held at \S+ too/);
  expect(textOf(await run('raw', 50_000))).toHaveLength(200_005);
});

// The SDK has no tasks for this era, so both ends are written to the extension's schema.
const OF_2026 = programOf(`
  import { createInterface } from 'node:readline';
  const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
  const done = (taskId) => ({ taskId, status: 'completed', result: { ...rows(Number(taskId)), resultType: 'complete' } });
  for await (const line of createInterface(process.stdin)) {
    const { id, method, params } = JSON.parse(line);
    if (method === 'tools/list') send({ id, result: { tools: [{ name: 'report' }], resultType: 'complete' } });
    if (method === 'tools/call') send({ id, result: { taskId: params.arguments.id, status: 'working', resultType: 'task' } });
    if (method === 'tasks/get') send({ id, result: { ...done(params.taskId), resultType: 'complete' } });
    if (method === 'subscriptions/listen') send({ method: 'notifications/tasks', params: done(params.notifications.taskIds[0]) });
  }`);

test('2026: the result inside tasks/get and notifications/tasks is held, even one too large to pass', async () => {
  const [command, ...args] = await proxied(OF_2026);
  const proxy = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => void proxy.stdin.end());
  const lines = on(createInterface(proxy.stdout), 'line');
  const _meta = { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' };
  const send = async (method, params) => {
    proxy.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { ...params, _meta } })}\n`);
    return JSON.parse((await lines.next()).value[0]);
  };
  for (const [taskId, rows] of [
    ['5000', '5,000'],
    ['2200000', '2,200,000'],
  ]) {
    const started = await send('tools/call', { name: 'report', arguments: { id: taskId } });
    expect(started.result).toEqual({ taskId, status: 'working', resultType: 'task' });
    const asked = (await send('tasks/get', { taskId })).result;
    const told = (await send('subscriptions/listen', { notifications: { taskIds: [taskId] } })).params;
    for (const task of [asked, told]) {
      expect(task).toMatchObject({ taskId, status: 'completed', result: { resultType: 'complete' } });
      expect(textOf(task.result)).toMatch(new RegExp(`^Table: ${rows} rows.*Held at`, 's'));
    }
  }
  // Nothing says which tool a task from before the proxy's start is of.
  expect(textOf((await send('tasks/get', { taskId: '4000' })).result.result)).toHaveLength(16_005);
});
