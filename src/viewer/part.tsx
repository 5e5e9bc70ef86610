import type { CallToolResult } from '@modelcontextprotocol/client';
import { type ComponentType, type Context, createContext, type VNode } from 'preact';
import { useContext, useEffect, useErrorBoundary, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { messageOf } from '../base/text.ts';
import type { KindName } from '../rich-content/dict.ts';
import { Loading, Problem } from '../ui/components.tsx';
import type { PartProps } from '../ui/nested.ts';
import { useNested } from '../ui/nested.ts';
import { useAsync } from '../ui/use-async.ts';
import type { DrawnPart, ViewProps } from '../ui/view-props.ts';
import { ask } from './ask.ts';
import { Controls } from './controls.tsx';
import { linkTo } from './part-link.ts';
import { OuterSelection, Selections } from './selections.ts';
import { views } from './views.ts';

/** The handle of the result being drawn. */
export const HandleContext: Context<string | undefined> = createContext<string | undefined>(undefined);

/** Draws a part, fetching it first if need be. A part that fails shows why, and leaves the others alone. */
export function PartView({ part, fallback }: PartProps): VNode {
  const handle = useContext(HandleContext);
  const fetchPart = useMemo(
    () => (part.view ? undefined : () => ask<DrawnPart>(handle, { ask: 'part', part: part.path })),
    [handle, part],
  );
  const { value = part.view ? (part as DrawnPart) : undefined, error, retry } = useAsync(fetchPart);
  const [crash] = useErrorBoundary();
  if (crash) return <Problem message={`This ${part.kind} could not be drawn: ${messageOf(crash)}`} />;
  if (value) return <Drawn part={value} handle={handle} />;
  if (error === undefined) return <Loading />;
  return (
    <div class="stack">
      <Problem message={`This ${part.kind} cannot be shown. ${error}`} retry={handle ? retry : undefined} />
      {fallback}
    </div>
  );
}

function Drawn({ part, handle }: { part: DrawnPart; handle: string | undefined }): VNode {
  const { Outcome } = useNested();
  const outer = useContext(OuterSelection);
  const selections = useMemo(() => new Selections(part.path, Boolean(part.actions?.length), outer), [part, outer]);
  useLayoutEffect(() => selections.join(), [selections]);
  const [replacement, setReplacement] = useState<{ result: CallToolResult; turn: number }>();
  const link = useMemo(() => linkTo(part, handle, selections), [part, handle, selections]);
  useEffect(() => () => link.select(undefined), [link]);

  const Kind = views[part.kind as KindName] as ComponentType<ViewProps<unknown>> | undefined;
  if (!Kind) return <Problem message={`This page is too old to draw a ${part.kind}. Restart the host to update it.`} />;

  const replace = (result: CallToolResult): void => {
    link.select(undefined);
    setReplacement({ result, turn: (replacement?.turn ?? 0) + 1 });
  };
  return (
    <div class="stack" data-kind={part.kind}>
      <OuterSelection.Provider value={selections}>
        {replacement ? (
          <Outcome key={replacement.turn} result={replacement.result} refresh={part.refresh} bare />
        ) : (
          <Kind view={part.view} link={link} />
        )}
      </OuterSelection.Provider>
      {!replacement && (part.actions?.length || part.refresh) ? (
        <OuterSelection.Provider value={undefined}>
          <Controls actions={part.actions ?? []} refresh={part.refresh} selections={selections} onRefreshed={replace} />
        </OuterSelection.Provider>
      ) : null}
    </div>
  );
}
