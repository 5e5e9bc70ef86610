// The view of code, a diff or a log, with its search and a log's filter by level.
import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { count, withSeparators } from '../../../base/text.ts';
import { useAsync, useSettled } from '../../../ui/async.ts';
import { Empty, IconButton, Problem, Title } from '../../../ui/components.tsx';
import { useHandover } from '../../../ui/use-handover.ts';
import type { ViewProps } from '../../../ui/view-props.ts';
import { diffExtent } from '../document/diff.ts';
import type { Levels } from '../document/rows.ts';
import { patternOf } from '../document/search.ts';
import { formatOf, NOUNS } from '../languages.ts';
import type { CodeViewData, Found, Level, LevelCount } from '../types.ts';
import { type ScrollPosition, WholeList, WindowedList } from './list.tsx';
import { completed, type Listing, listingOf, textAtHand } from './listing.ts';
import { describeNarrowing, useSearch } from './search.ts';
import './styles.css';
import type { Json } from '../../../base/json.ts';
import { SearchBox, useSearchText } from '../../../ui/search-box.tsx';
import { LEVELS } from '../document/log.ts';

const UP_ICON = 'M3.5 10 8 5.5l4.5 4.5';
const DOWN_ICON = 'M3.5 6 8 10.5 12.5 6';
/** A text of up to this many rows is drawn whole, and a longer one through a window. */
const MAX_WHOLE_ROWS = 2_000;
/** Enough to fill a full screen. */
const ROWS_IN_VIEW = 100;

const LABELS: Record<Level, string> = { error: 'Error', warn: 'Warn', info: 'Info', debug: 'Debug', none: 'No level' };

export function CodeView(given: ViewProps<CodeViewData>): VNode {
  const [begun, setBegun] = useState(() => textAtHand(given));
  const completing = useAsync(useMemo(() => (begun.isComplete ? undefined : () => completed(begun)), [begun]));
  const loaded = completing.value ?? begun;
  const { view, link } = loaded;
  const format = formatOf(view.language);

  const chosenLevels = link.state<Json>('levels', []);
  const levels = levelsIn(chosenLevels.value);
  const listing = listingOf(loaded, view.levels ? levels : []);
  const position = useRef<ScrollPosition>({ row: 0, isAtEnd: view.lineCount === 0 }).current;
  const chosenWrap = link.state<Json>('wrap', null);
  const wraps = typeof chosenWrap.value === 'boolean' ? chosenWrap.value : format === 'plain';

  const [typed, setTyped] = useSearchText(link);
  const search = useSettled(typed.trim(), 200);
  const pattern = useMemo(() => (search ? patternOf(search) : undefined), [search]);
  const { found, move, isBusy, error, retry, step } = useSearch(listing, search, position);
  const isSearchSettled = typed.trim() === search;

  useHandover(given, link, async (props) => {
    const next = await completed(textAtHand(props));
    const coming = listingOf(next, next.view.levels ? levels : []);
    const top = Math.min(position.isAtEnd ? Infinity : position.row, coming.rowCount - ROWS_IN_VIEW);
    // The list asks again for rows that did not come, and then says why.
    await coming.load(top - 10, top + ROWS_IN_VIEW).catch(() => {});
    setBegun(next);
  });
  useEffect(() => link.tell(describeNarrowing(listing, search, found)), [listing, search, found?.lines]);

  function chooseLevels(chosen: Levels): void {
    Object.assign(position, { row: 0, isAtEnd: position.isAtEnd && position.row > 0 });
    chosenLevels.value = [...chosen];
  }

  function toggleWrap(): void {
    chosenWrap.value = !wraps;
  }

  const noun = NOUNS[format];
  const isWhole = loaded.document !== undefined && listing.rowCount <= MAX_WHOLE_ROWS;
  const marking = { pattern, currentRow: found?.hit?.row };
  const list = { label: view.title || noun, listing, position, marking, jump: move };
  return (
    <section class="stack">
      <Title text={view.title} />
      {(view.lineCount > 0 || typed !== '') && (
        <div class="toolbar">
          {/* biome-ignore lint/a11y/noStaticElementInteractions: It hears the keys of the box inside it. */}
          <div
            class="code-search"
            onKeyDown={(event) =>
              event.key === 'Enter' && !event.isComposing && isSearchSettled && step(event.shiftKey)
            }
          >
            <SearchBox label={`Search the ${noun.toLowerCase()}`} value={typed} onChange={setTyped} />
          </div>
          <IconButton label="Previous match" path={UP_ICON} unavailable={!found?.hit} onClick={() => step(true)} />
          <IconButton label="Next match" path={DOWN_ICON} unavailable={!found?.hit} onClick={() => step(false)} />
          {isWhole && (
            <button type="button" class="button code-wrap" aria-pressed={wraps} onClick={toggleWrap}>
              Wrap
            </button>
          )}
        </div>
      )}
      {view.levels && <LevelFilter counts={view.levels} chosen={levels} onChange={chooseLevels} />}
      {listing.rowCount === 0 ? (
        <Empty>{view.lineCount === 0 ? 'There is no text.' : 'No line has these levels.'}</Empty>
      ) : isWhole ? (
        <WholeList key={levels.join()} {...list} wraps={wraps} />
      ) : (
        <WindowedList key={levels.join()} {...list} />
      )}
      {view.lineCount > 0 && (
        <p class="hint status-line" role="status" aria-busy={isBusy || !isSearchSettled || !loaded.isComplete}>
          {[extentOf(listing), found ? matchesOf(found) : isBusy && 'Searching…'].filter(Boolean).join(' · ')}
        </p>
      )}
      {error && <Problem message={error} retry={retry} />}
    </section>
  );
}

/** State that a host has kept may be anything, so only known levels are taken from it. */
function levelsIn(state: Json): Levels {
  return Array.isArray(state) ? LEVELS.filter((level) => state.includes(level)) : [];
}

function extentOf({ loaded: { view }, lineCount }: Listing): string {
  if (view.diff) return diffExtent(view.diff);
  return `${lineCount < view.lineCount ? `${withSeparators(lineCount)} of ` : ''}${count(view.lineCount, 'line')}`;
}

function matchesOf({ lines, hit }: Found): string {
  return hit ? `${withSeparators(hit.ordinal)} of ${count(lines, 'matching line')}` : 'Nothing matches';
}

interface LevelFilterProps {
  counts: LevelCount[];
  chosen: Levels;
  onChange(chosen: Levels): void;
}

/** A chosen level stays on offer when a refresh leaves it no lines, so that it can be let go. */
function LevelFilter({ counts, chosen, onChange }: LevelFilterProps): VNode | null {
  const entries = new Map(counts.map((count) => [count.level, count.entries]));
  const offered = LEVELS.filter((level) => entries.has(level) || chosen.includes(level));
  if (offered.length < 2 && chosen.length === 0) return null;
  return (
    <fieldset class="row code-levels" aria-label="Show only these levels">
      {offered.map((level) => (
        <button
          key={level}
          type="button"
          class="button"
          data-tone={level}
          aria-pressed={chosen.includes(level)}
          onClick={() => onChange(LEVELS.filter((each) => chosen.includes(each) !== (each === level)))}
        >
          {LABELS[level]} <span>{withSeparators(entries.get(level) ?? 0)}</span>
        </button>
      ))}
    </fieldset>
  );
}
