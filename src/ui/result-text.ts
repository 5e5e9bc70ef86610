import type { CallToolResult } from '@modelcontextprotocol/client';

export function textOf({ content }: CallToolResult): string {
  return (content ?? []).flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n\n');
}
