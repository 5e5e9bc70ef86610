// Draws a tool's result, be it the one that the host gave or the answer to an action.
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { splitByAudience, textOf } from '../protocol/result-text.ts';
import type { Scene } from '../protocol/view-protocol.ts';
import { useAsync } from '../ui/async.ts';
import { Empty, Loading, Notice, Problem } from '../ui/components.tsx';
import type { OutcomeProps } from '../ui/view-props.ts';
import { sceneIn } from './ask.ts';
import { PartView } from './part.tsx';
import { OriginContext } from './part-tree.ts';

/** Draws any tool result: from `_meta` if the host passed it on, else by the handle in its text, else as text. */
export function Outcome({ result, isAnswer = false }: OutcomeProps): VNode {
  const { given, fetchScene } = useMemo(() => sceneIn(result), [result]);
  const { value: scene = given, error, retry } = useAsync(fetchScene);
  const plain = <PlainResult result={result} isAnswer={isAnswer} />;
  if (scene?.textOnly && (isAnswer || result.isError)) return plain;
  if (scene)
    return (
      <SceneView
        key={scene.handle}
        scene={scene}
        hasFailed={result.isError === true && !scene.unread}
        fallback={plain}
      />
    );
  if (!fetchScene) return plain;
  if (error === undefined) return <Loading />;
  return (
    <div class="stack">
      <Problem message={error} retry={retry} />
      {plain}
    </div>
  );
}

function SceneView({ scene, hasFailed, fallback }: { scene: Scene; hasFailed: boolean; fallback: VNode }): VNode {
  const [refreshed, setRefreshed] = useState<Partial<Scene>>();
  const { message, error, notice } = refreshed ?? scene;
  return (
    <OriginContext.Provider value={scene}>
      <div class="stack">
        {message && (
          <p class="message" dir="auto">
            {message}
          </p>
        )}
        {(error || (hasFailed && !refreshed)) && <Problem message={error ?? 'The tool reported a failure.'} />}
        {notice && <Notice>{notice}</Notice>}
        <PartView part={scene.root} fallback={fallback} onRefreshed={(next) => setRefreshed(next ?? {})} />
      </div>
    </OriginContext.Provider>
  );
}

/**
 * A result as text: for tools that return no rich content, and for views that cannot be fetched. In a failure, and in
 * the answer to a call of the view's own, what was meant for the model is folded away.
 */
function PlainResult({ result, isAnswer }: { result: CallToolResult; isAnswer: boolean }): VNode {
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
