import { Client } from '@modelcontextprotocol/client';
import { InMemoryTransport, McpServer } from '@modelcontextprotocol/server';
import { RichContentKind, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { examplesOf } from '../../kinds/example.ts';
import { APPS } from '../../protocol/apps.ts';
import { findHandle } from '../../protocol/view-protocol.ts';
import { modelText } from '../api.ts';
import { startersFor } from './starters.ts';

test.each(Object.values(RichContentKind))('each starting question about a %s gets an answer', async (kind) => {
  const vitrine = new Vitrine();
  const examples = (await examplesOf(kind)).slice(0, 4);
  for (const [index, { content }] of examples.entries()) vitrine.registerTool(`example_${index}`, {}, () => content());
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'test', version: '1' }, { capabilities: APPS });
  await vitrine.attach(new McpServer({ name: 'test', version: '1' })).connect(far);
  await client.connect(near);

  for (const index of examples.keys()) {
    const result = await client.callTool({ name: `example_${index}` });
    const handle = findHandle(modelText(result));
    for (const { label, question, draws } of startersFor(result, [])) {
      const name = draws ? 'vitrine_show_result' : 'vitrine_read_result';
      const answer = await client.callTool({ name, arguments: { handle, ...question } });
      expect(answer.isError, `${examples[index].name}, ${label}: ${modelText(answer)}`).toBeFalsy();
    }
  }
});
