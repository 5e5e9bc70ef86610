// Keeps a linked part's figures those of the other parts' filters. While a chart is brushed they come from a cube, in the
// same frame. Otherwise, and for what a cube cannot give, they follow from the server.
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Json } from '../base/json.ts';
import type { NamedKey, Narrowing } from '../data/narrowing.ts';
import { useAsync } from './async.ts';
import { type Member, narrowingBesides } from './linking.ts';

const UNFILTERED = '{}';
/** The pointer goes to and fro between a few charts, and each has a cube of its own. */
const KEPT_CUBES = 8;

/** How one part gets its figures. Make it with `useMemo`, since a new one stands for new data. */
export interface Asker<Answer, PartsCube> {
  unfiltered: Answer;
  ask(among: Narrowing, signal: AbortSignal): Promise<Answer>;
  /** Absent where `ask` needs no server. It gives null if the part has no cube by these keys. */
  askCube?: ((among: Narrowing, by: NamedKey[], signal: AbortSignal) => Promise<PartsCube | null>) | undefined;
  /** Unless it `isComplete`, the answer lacks something, such as a median or a note, and `ask` is called too. */
  fromCube?(cube: PartsCube, keeps: (step: Json[]) => boolean): { answer: Answer; isComplete: boolean };
}

export interface Filtered<Answer> {
  answer: Answer;
  /** The filters that the answer is of. */
  among: Narrowing;
  /** Those are not the filters that the person has now. */
  isWaiting: boolean;
  /** The answer is of the data from before a refresh. */
  isOutdated: boolean;
  error: string | undefined;
  retry(): void;
}

interface Known<Answer> {
  asker: object;
  among: string;
  answer: Answer;
  isComplete: boolean;
}

export function useFiltered<Answer, PartsCube>(
  member: Member | undefined,
  asker: Asker<Answer, PartsCube>,
): Filtered<Answer> {
  const among = member?.among.value ?? UNFILTERED;
  const { cube, keeps, isAwaited } = useCube(member, asker);
  const unfiltered = { asker, among: UNFILTERED, answer: asker.unfiltered, isComplete: true };
  const known = useRef<Known<Answer>>(unfiltered);
  const isKnown = (): boolean => known.current.asker === asker && known.current.among === among;
  if (!isKnown() && among === UNFILTERED) known.current = unfiltered;
  if (!isKnown() && cube && keeps && asker.fromCube) known.current = { asker, among, ...asker.fromCube(cube, keeps) };

  // A cube that is on its way will answer as soon as the server could.
  const mayAsk = !asker.askCube || !(member?.isLagging.value || (isAwaited && keeps));
  const mustAsk = mayAsk && !(isKnown() && known.current.isComplete);
  const ask = useMemo(
    () =>
      mustAsk ? async (signal: AbortSignal) => ({ answer: await asker.ask(JSON.parse(among), signal) }) : undefined,
    [asker, among, mustAsk],
  );
  const { value, error, retry } = useAsync(ask);
  if (value) known.current = { asker, among, answer: value.answer, isComplete: true };

  const shown = known.current;
  return {
    answer: shown.answer,
    among: useMemo(() => JSON.parse(shown.among), [shown.among]),
    isWaiting: shown.among !== among || error !== undefined,
    isOutdated: shown.asker !== asker && error === undefined,
    error,
    retry,
  };
}

/** The part's cube by the steps of the chart that is being brushed, and the test of which steps that chart keeps. */
function useCube<PartsCube>(
  member: Member | undefined,
  asker: Asker<unknown, PartsCube>,
): { cube?: PartsCube | null; keeps?: (step: Json[]) => boolean; isAwaited: boolean } {
  const { askCube } = asker;
  const linking = member?.linking;
  const current = askCube && linking?.brushed.value;
  const brushed = current && current.member !== member ? current : undefined;
  const clauses = brushed && linking?.clauses.value;
  const request = clauses && `[${narrowingBesides(clauses, member, brushed.member)},${JSON.stringify(brushed.keys)}]`;
  const cubes = useMemo(() => new Map<string, PartsCube | null>(), [asker]);
  const isMissing = request !== undefined && !cubes.has(request);
  const fetchCube = useMemo(() => {
    if (!request || !askCube || !isMissing) return undefined;
    return async (signal: AbortSignal): Promise<void> => {
      const [among, by] = JSON.parse(request);
      cubes.set(request, await askCube(among, by, signal));
      for (const oldest of [...cubes.keys()].slice(0, -KEPT_CUBES)) cubes.delete(oldest);
    };
  }, [cubes, request, isMissing]);
  // Without a cube the part asks for each change, and it is then that a failure is shown.
  const isAwaited = useAsync(fetchCube).error === undefined && isMissing;
  useLayoutEffect(() => {
    if (!linking || !isAwaited) return;
    linking.awaitedCubes.value++;
    return () => void linking.awaitedCubes.value--;
  }, [linking, isAwaited]);
  if (!request) return { isAwaited };
  const clause = clauses.get(brushed.member);
  return { cube: cubes.get(request), keeps: clause ? clause.keeps : () => true, isAwaited };
}
