import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { splitByAudience, textOf } from '../protocol/result-text.ts';
import { Empty, Problem } from '../ui/components.tsx';
import { PartView } from './part.tsx';

/**
 * A result as text: for tools that return no rich content, and for views that cannot be fetched. In a failure, and in
 * the answer to a call of the view's own, what was meant for the model is folded away.
 */
export function PlainResult({ result, isAnswer }: { result: CallToolResult; isAnswer: boolean }): VNode {
  const { content: blocks = [], isError } = result;
  const [forPerson, forModel] = splitByAudience(textOf(result));
  if (isError) {
    return (
      <div class="stack">
        <Problem message={forPerson || 'The tool failed and gave no reason.'} />
        {forModel && <Folded text={forModel} />}
      </div>
    );
  }
  if (blocks.length === 0) return <Empty>The tool finished with nothing to show.</Empty>;
  if (!isAnswer || !forModel || blocks.length > 1) return <div class="stack">{blocks.map(drawBlock)}</div>;
  return (
    <div class="stack">
      {drawBlock({ type: 'text', text: forPerson || 'Done.' }, 0)}
      <Folded text={forModel} />
    </div>
  );
}

function Folded({ text }: { text: string }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="hint" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Notes for the model</summary>
      {isOpen && drawBlock({ type: 'text', text }, 0)}
    </details>
  );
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
