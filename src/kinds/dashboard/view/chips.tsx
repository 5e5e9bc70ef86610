// The line of all that a linked table is filtered by, with the number of rows that are left. It also tells the model.
import { batch } from '@preact/signals';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { JsonObject } from '../../../base/json.ts';
import { count, withSeparators } from '../../../base/text.ts';
import { figuresIn } from '../../../data/cube.ts';
import type { Narrowing } from '../../../data/narrowing.ts';
import { NO_ROUTE } from '../../../protocol/view-protocol.ts';
import { useAsync } from '../../../ui/async.ts';
import { CLOSE_ICON, Icon, Problem } from '../../../ui/components.tsx';
import { withReadCall } from '../../../ui/describe-picks.ts';
import type { Chip, Member } from '../../../ui/linking.ts';
import { type Asker, useFiltered } from '../../../ui/use-filtered.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import type { CountCube, RowCount } from '../types.ts';
import { askingOf } from './ask-table.ts';
import { type LinkedTable, useNewMember } from './linked-part.tsx';

const CANNOT_FILTER =
  'The filters cannot be applied: these rows are too many for the page, and this host does not pass requests on to the server.';
/** A filter that is longer than this is held by the server, and the model gets its handle. */
const MAX_TOLD_FILTER_LENGTH = 600;

interface ChipsProps {
  table: LinkedTable;
  /** The table's, among those that the dashboard links. */
  index: number;
  link: PartLink;
  /** Tells the line from those of the dashboard's other tables. */
  name: string | undefined;
  hint: string;
}

export function Chips({ table, index, link, name, hint }: ChipsProps): VNode {
  const member = useNewMember(table)?.member as Member;
  const chips = [...table.linking.clauses.value.values()].flatMap((clause) => clause.chips);
  const ask = useMemo(() => askingOf(table, link, index), [table, link, index]);
  const asker = useMemo(
    (): Asker<RowCount | undefined, CountCube> => ({
      unfiltered: undefined,
      ask,
      askCube: table.whole ? undefined : (among, by, signal) => ask({ ...among, by }, signal),
      fromCube: ({ cube, notes }, keeps) => ({
        answer: { rows: figuresIn(cube, keeps)[0]?.rows ?? 0, notes: [] },
        isComplete: notes.length === 0,
      }),
    }),
    [ask],
  );
  const { answer, isWaiting, isOutdated, error, retry } = useFiltered(member, asker);
  // A database may be slow to count, so the result does not wait for that.
  const countAll = useMemo(
    () => (table.rows === undefined ? (signal: AbortSignal) => ask<RowCount>({}, signal) : undefined),
    [ask],
  );
  const counted = useAsync(countAll);
  const total = table.rows ?? (counted.value ?? counted.previous)?.rows;
  const isStale = isWaiting || isOutdated;
  const left = answer && rowsText(answer.rows, total);

  useLayoutEffect(() => {
    // If the host forwards nothing, the count is about to fail too, and the parts need not say so first.
    table.failure.value = error ?? (isWaiting ? NO_ROUTE : undefined);
  }, [table, error, isWaiting]);

  const among = member.among.value;
  const labels = chips.map(({ label }) => label).join('; ');
  const outcome = error ? 'The view could not apply that.' : left && !isStale ? `That leaves ${left}.` : '';
  useLayoutEffect(() => {
    if (chips.length === 0) return;
    const first = `The person has filtered the dashboard. ${outcome && `${outcome} `}The filters are ${labels}.`;
    const [part] = table.members;
    const address = link.address && { handle: table.handle ?? null, ...(part && { part }) };
    link.tellLinked(
      'filters',
      async (room) => withReadCall(first, address, await shortened(JSON.parse(among), link))(room),
      member,
    );
    return () => link.tellLinked('filters', undefined, member);
  }, [table, link, among, labels, outcome]);

  const list = useRef<HTMLDivElement>(null);
  function clear(cleared: Chip[]): void {
    // The button that has the focus is about to go.
    list.current?.focus({ preventScroll: true });
    batch(() => {
      for (const chip of cleared) chip.clear();
    });
  }

  return (
    <>
      <section class="filter-line" aria-label={`Active filters${name ? ` of ${name}` : ''}`}>
        <div ref={list} class="filter-chips" tabIndex={-1}>
          {name && <bdi class="hint">{name}:</bdi>}
          {chips.length === 0 && <span class="hint">{hint}</span>}
          {chips.map((chip, at) => (
            <button
              key={at}
              type="button"
              title={chip.label}
              aria-label={`Remove ${chip.label}`}
              onClick={() => clear([chip])}
            >
              <bdi>{chip.label}</bdi>
              <Icon path={CLOSE_ICON} />
            </button>
          ))}
        </div>
        <span class="hint filter-count" role="status" title={answer?.notes.join(' ')} aria-busy={isStale && !error}>
          {!error && (left ?? (total === undefined ? '' : count(total, 'row')))}
        </span>
        {chips.length > 0 && (
          <button type="button" class="link" onClick={() => clear(chips)}>
            Clear
          </button>
        )}
      </section>
      {error === NO_ROUTE ? (
        <Problem message={CANNOT_FILTER} />
      ) : (
        error && <Problem message={`The filters could not be applied. ${error}`} retry={() => retryAll(table, retry)} />
      )}
    </>
  );
}

/** The parts that failed for the same reason show no button of their own. */
function retryAll({ retries }: LinkedTable, own: () => void): void {
  for (const retry of [own, ...retries]) retry();
}

function rowsText(left: number, total: number | undefined): string {
  return total === undefined ? count(left, 'row') : `${withSeparators(left)} of ${count(total, 'row')}`;
}

/** The question, with a handle in place of its longest list of values. If the server cannot hold that, it goes whole. */
async function shortened(narrowing: Narrowing, link: PartLink): Promise<JsonObject> {
  const lengthOf = (filter: unknown): number => JSON.stringify(filter).length;
  const { filters = [], ...rest } = narrowing;
  const [longest] = filters.toSorted((one, other) => lengthOf(other) - lengthOf(one));
  if (!longest || !link.address || lengthOf(longest) <= MAX_TOLD_FILTER_LENGTH) return narrowing as JsonObject;
  const rows = await link.holdRows({ keys: longest }).catch(() => undefined);
  const others = filters.filter((filter) => filter !== longest);
  return (rows ? { ...rest, rows, ...(others.length > 0 && { filters: others }) } : narrowing) as JsonObject;
}
