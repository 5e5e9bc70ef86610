// The preview's side of the page's connection, with a plain WebSocket in place of the page.
import { on, once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { CLOSED_FOR_GOOD, MAX_MESSAGE_BYTES } from './api.ts';
import { startPreview } from './server.ts';

/** A preview whose calls wait in `calls` until the test ends them. */
async function waitingPreview() {
  const calls = [];
  const forward = (_method, params, signal) => new Promise((resolve) => calls.push({ params, signal, resolve }));
  const preview = await startPreview(forward, 'waiting');
  onTestFinished(preview.close);
  async function connect() {
    const socket = new WebSocket(preview.url.replace('/?', '/api?'));
    const messages = on(socket, 'message');
    await once(socket, 'open');
    const send = (message) => socket.send(JSON.stringify(message));
    return {
      socket,
      send,
      request: (id, method = 'tools/call') => send({ type: 'request', id, method, params: { id } }),
      next: async () => JSON.parse((await messages.next()).value[0]),
    };
  }
  return { preview, calls, connect };
}

test('many requests wait at once, and each is answered when it ends', async () => {
  const { calls, connect } = await waitingPreview();
  const tab = await connect();
  for (let id = 0; id < 200; id++) tab.request(id);
  await expect.poll(() => calls.length).toBe(200);
  for (const id of [199, 0, 7]) {
    calls[id].resolve(calls[id].params);
    expect(await tab.next()).toEqual({ type: 'result', id, result: { id } });
  }
});

test('a tab cancels only its own requests, one by one or by closing', async () => {
  const { calls, connect } = await waitingPreview();
  const [one, other] = [await connect(), await connect()];
  const aborted = () => calls.map(({ signal }) => signal.aborted);
  for (const [tab, id] of [
    [one, 1],
    [one, 2],
    [other, 1],
  ]) {
    const count = calls.length;
    tab.request(id);
    await expect.poll(() => calls.length).toBe(count + 1);
  }
  one.send({ type: 'cancel', id: 1 });
  await expect.poll(aborted).toEqual([true, false, false]);
  one.socket.terminate();
  await expect.poll(aborted).toEqual([true, true, false]);
});

test('a method that a host would not pass on is refused', async () => {
  const { calls, connect } = await waitingPreview();
  const tab = await connect();
  tab.request(1, 'initialize');
  expect([await tab.next(), calls]).toEqual([{ type: 'error', id: 1, message: expect.stringContaining('only') }, []]);
});

test('a bad message closes its own connection alone, and a preview that stops tells the rest', async () => {
  const { preview, connect } = await waitingPreview();
  const lasting = await connect();
  for (const [text, code] of [
    ['{', 1007],
    ['null', 1007],
    [' '.repeat(MAX_MESSAGE_BYTES + 1), 1009],
  ]) {
    const { socket } = await connect();
    socket.send(text);
    expect((await once(socket, 'close'))[0]).toBe(code);
  }
  preview.close();
  expect((await once(lasting.socket, 'close'))[0]).toBe(CLOSED_FOR_GOOD);
});
