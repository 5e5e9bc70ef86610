import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import type { VNode } from 'preact';
import { Empty, Problem } from '../ui/components.tsx';
import { textOf } from '../ui/result-text.ts';
import { PartView } from './part.tsx';

/** A result as the model gets it: for tools that return no rich content, and for views that cannot be fetched. */
export function PlainResult({ result }: { result: CallToolResult }): VNode {
  if (result.isError) return <Problem message={textOf(result) || 'The tool failed and gave no reason.'} />;
  const blocks = result.content ?? [];
  if (blocks.length === 0) return <Empty>The tool finished with nothing to show.</Empty>;
  return <div class="stack">{blocks.map(drawBlock)}</div>;
}

function drawBlock(block: ContentBlock, index: number): VNode {
  if (block.type === 'image') {
    return (
      <PartView key={index} part={{ kind: 'image', path: '', view: { data: block.data, mime: block.mimeType } }} />
    );
  }
  return (
    <p key={index} class="plain" dir="auto">
      {blockText(block)}
    </p>
  );
}

function blockText(block: Exclude<ContentBlock, { type: 'image' }>): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'resource_link':
      return `${block.title ?? block.name}: ${block.uri}`;
    case 'resource':
      return 'text' in block.resource ? block.resource.text : block.resource.uri;
    default:
      return `The result includes ${block.type}, which this view does not play.`;
  }
}
