import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Scene } from '../protocol/view-protocol.ts';
import { Loading, Notice, Problem } from '../ui/components.tsx';
import type { OutcomeProps } from '../ui/nested.ts';
import { useAsync } from '../ui/use-async.ts';
import { sceneIn } from './ask.ts';
import { PartView } from './part.tsx';
import { OriginContext } from './part-tree.ts';
import { PlainResult } from './plain-result.tsx';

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
