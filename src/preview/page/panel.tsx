import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Empty, Loading, Problem } from '../../ui/components.tsx';
import type { ServerStatus } from '../status.ts';
import type { Choice } from './address.ts';
import { ResourcePanel } from './resource-panel.tsx';
import { TemplatePanel } from './template-panel.tsx';
import { ToolPanel } from './tool-panel.tsx';
import type { Stage } from './tool-view.tsx';
import type { Lists } from './use-lists.ts';

interface PanelProps {
  choice: Choice | undefined;
  lists: Lists;
  stage: Stage;
  status: ServerStatus | undefined;
  onChange(changes: Partial<Choice>): void;
}

/** The panel for what is chosen, or the reason that there is none. */
export function Panel({ choice, lists, stage, status, onChange }: PanelProps): VNode | null {
  const { items, problem } = lists[choice?.kind ?? 'tool'];
  const tool = lists.tool.items?.find(({ name }) => choice?.kind === 'tool' && name === choice.id);
  const isUnknownTool = choice?.kind === 'tool' && items !== undefined && !tool;
  // A tool that turns up later is not run by a link that was opened long before.
  useLayoutEffect(() => void (isUnknownTool && onChange({ runs: false })), [isUnknownTool]);
  // A read is made again after a restart, but not after a start that it may itself have needed.
  const edition = useRef(0);
  if (status?.state === 'running' && (status.cause !== 'need' || status.isRemote)) edition.current = status.generation;

  if (choice?.kind === 'resource') {
    const listed = lists.resource.items?.find(({ uri }) => uri === choice.id);
    return <ResourcePanel {...listed} uri={choice.id} edition={edition.current} />;
  }
  if (!items) return problem ? null : <Loading />;
  if (!choice) return <Empty>Choose a tool or a resource.</Empty>;
  if (tool)
    return (
      <ToolPanel tool={tool} tools={lists.tool} choice={choice} stage={stage} status={status} onChange={onChange} />
    );
  const template = lists.template.items?.find(
    ({ uriTemplate }) => choice.kind === 'template' && uriTemplate === choice.id,
  );
  if (template) return <TemplatePanel {...template} choice={choice} edition={edition.current} onChange={onChange} />;
  return <Problem message={`The server has no ${choice.kind} "${choice.id}". Choose one from the list.`} />;
}
