// Runs the built proxy as a host does, with the official client.
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { APPS, newClient } from './connect.ts';
import { scratchFolder } from './scratch.ts';

export const PLAIN = [process.execPath, 'test/fixtures/plain-server.js'];

/** The command for the proxy, given a server's command or address. A low `--over` lets tests use short results. */
export async function proxied(server, ...flags) {
  const store = flags.includes('--store') ? [] : ['--store', await scratchFolder()];
  const over = flags.includes('--over') ? [] : ['--over', '8000'];
  const target = typeof server === 'string' ? ['--url', server] : ['--', ...server];
  return [process.execPath, 'dist/cli.js', 'proxy', ...store, ...over, ...flags, ...target];
}

/** `client.stderr()` gives what the process has written there. `prepare` gets the client before it connects. */
export async function clientOf([command, ...args], { era = '2025', capabilities, prepare, env } = {}) {
  const client = newClient(era, { ...APPS, ...capabilities });
  const transport = new StdioClientTransport({ command, args, env, stderr: 'pipe' });
  let stderr = '';
  transport.stderr.on('data', (chunk) => {
    stderr += chunk;
  });
  onTestFinished(() => client.close());
  prepare?.(client);
  await client.connect(transport);
  return Object.assign(client, { stderr: () => stderr });
}

export const inBlocks = (...texts) => ({ content: texts.map((text) => ({ type: 'text', text })) });

/** Reads a held original page by page, as the model would. */
export async function originalOf(client, handle) {
  let whole = '';
  for (let offset = 0; offset !== undefined; ) {
    const { content } = await client.callTool({
      name: 'vitrine_read_result',
      arguments: { handle, part: 'original', offset, limit: 40_000 },
    });
    const [, page, next] = /^(.*?)(?:\nFor more, pass offset (\d+)\.)?$/s.exec(content[0].text);
    [whole, offset] = [whole + page, next && Number(next)];
  }
  return whole;
}
