import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { findHandle, SCENE_META_KEY, type Scene } from '../protocol/view-protocol.ts';
import { Loading, Notice, Problem } from '../ui/components.tsx';
import type { OutcomeProps } from '../ui/nested.ts';
import { textOf } from '../ui/result-text.ts';
import { useAsync } from '../ui/use-async.ts';
import { ask } from './ask.ts';
import { HandleContext, PartView } from './part.tsx';
import { PlainResult } from './plain-result.tsx';
import { OuterSelection } from './selections.ts';

/** Draws any tool result: from `_meta` if the host passed it on, else by the handle in its text, else as text. */
export function Outcome(props: OutcomeProps): VNode {
  if (!props.isAnswer) return <Result {...props} />;
  return (
    <OuterSelection.Provider value={undefined}>
      <Result {...props} />
    </OuterSelection.Provider>
  );
}

function Result({ result, refresh, bare, isAnswer = false }: OutcomeProps): VNode {
  const plain = <PlainResult result={result} isAnswer={isAnswer} />;
  const given = result._meta?.[SCENE_META_KEY] as Scene | undefined;
  const fetchScene = useMemo(() => {
    const handle = given ? undefined : findHandle(textOf(result));
    return handle ? () => ask<Scene>(handle, { ask: 'scene' }) : undefined;
  }, [given, result]);
  const { value: scene = given, error, retry } = useAsync(fetchScene);
  const root = useMemo(() => scene && { ...(refresh && { refresh }), ...scene.root }, [scene, refresh]);

  if (scene?.textOnly && (isAnswer || result.isError)) return plain;
  if (scene && root) {
    return (
      <HandleContext.Provider value={scene.handle}>
        <div class="stack">
          {scene.message && !bare && (
            <p class="message" dir="auto">
              {scene.message}
            </p>
          )}
          {(scene.error || result.isError) && <Problem message={scene.error ?? 'The tool reported a failure.'} />}
          {scene.notice && <Notice>{scene.notice}</Notice>}
          <PartView part={root} fallback={plain} />
        </div>
      </HandleContext.Provider>
    );
  }
  if (!fetchScene) return plain;
  if (error === undefined) return <Loading />;
  return (
    <div class="stack">
      <Problem message={error} retry={retry} />
      {plain}
    </div>
  );
}
