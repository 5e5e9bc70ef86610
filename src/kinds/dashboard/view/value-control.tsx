// The control for a column of names: a searchable list of its values, each with its number of rows.

import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { count, withSeparators } from '../../../base/text.ts';
import { MAX_VALUES } from '../../../data/query.ts';
import { useAsync, useSettled } from '../../../ui/async.ts';
import { Loading, Problem } from '../../../ui/components.tsx';
import { type Member, useAmong } from '../../../ui/linking.ts';
import { SearchBox } from '../../../ui/search-box.tsx';
import type { Column } from '../../table/view/columns.ts';
import { MAX_PICKED_LENGTH, type ValueList } from '../types.ts';
import type { AskTable } from './ask-table.ts';
import { type Picked, valueLabel } from './choice.ts';

const TYPING_REST_MS = 200;
/** Characters of picked values, which leaves a request room for the other filters. */
const PICKED_ROOM = 48_000;

interface ValueControlProps {
  column: Column;
  member: Member;
  ask: AskTable;
  picked: Picked[];
  choose(picked: Picked[] | null): void;
}

export function ValueControl({ column, member, ask, picked, choose }: ValueControlProps): VNode {
  const [typed, setTyped] = useState('');
  // Each refusal draws the list again, which takes back the tick.
  const [refusals, setRefusals] = useState(0);
  const find = useSettled(typed.trim(), TYPING_REST_MS);
  const { among, isLagging } = useAmong(member);
  const fetchList = useMemo(
    () => (signal: AbortSignal) => ask<ValueList>({ ...among, values: column.name, find }, signal),
    [ask, among, column, find],
  );
  const { value, previous, error, retry } = useAsync(fetchList);
  const list = value ?? previous;
  const isWaiting = !error && (!value || isLagging || find !== typed.trim());

  const listed = list?.values ?? [];
  const found = listed.map(([each]) => each).filter((each) => String(each).length <= MAX_PICKED_LENGTH);
  // What is picked stays in the list though no row has it now, and stays in its place when it is unticked.
  const everPicked = useRef(new Set<Picked>()).current;
  for (const each of picked) everPicked.add(each);
  const absent = find ? [] : [...everPicked].filter((each) => !found.includes(each));
  const rows: [Picked, number | undefined][] = [
    ...listed,
    ...absent.map((each): [Picked, number | undefined] => [each, list?.unlisted === 0 ? 0 : undefined]),
  ];
  const most = Math.max(1, ...listed.map(([, rows]) => rows));

  function pick(values: Picked[]): void {
    const all = [...new Set(values)];
    const fits = all.length <= MAX_VALUES && JSON.stringify(all).length <= PICKED_ROOM;
    setRefusals(fits ? 0 : refusals + 1);
    if (fits) choose(all.length > 0 ? all : null);
  }

  return (
    <>
      <SearchBox label={`Search ${column.header}`} value={typed} onChange={setTyped} />
      {error && <Problem message={error} retry={retry} />}
      {!list && !error && <Loading />}
      <div class="filter-values" aria-busy={isWaiting}>
        {rows.map(([each, rowCount]) => (
          <label key={JSON.stringify(each)} style={{ '--share': `${(100 * (rowCount ?? 0)) / most}%` }}>
            <input
              type="checkbox"
              checked={picked.includes(each)}
              disabled={String(each).length > MAX_PICKED_LENGTH}
              onChange={() =>
                pick(picked.includes(each) ? picked.filter((other) => other !== each) : [...picked, each])
              }
            />
            <bdi title={String(each)}>{valueLabel(each, column)}</bdi>{' '}
            <span class="hint">{rowCount === undefined ? '' : withSeparators(rowCount)}</span>
          </label>
        ))}
      </div>
      <p class="hint" role="status">
        {[
          refusals > 0 && 'No more values can be picked.',
          list && rows.length === 0 && (find ? 'No value has this text.' : 'The other filters leave no rows.'),
          list && list.unlisted > 0 && `Search to find ${count(list.unlisted, 'other value')}.`,
          ...(list?.notes ?? []),
        ]
          .filter(Boolean)
          .join(' ')}
      </p>
      <div class="row">
        <button type="button" class="link" onClick={() => isWaiting || pick([...picked, ...found])}>
          Pick all listed
        </button>
        <button type="button" class="link" onClick={() => pick([])}>
          Pick none
        </button>
      </div>
    </>
  );
}
