import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { count } from '../../../base/text.ts';
import { useAsync, useSettled } from '../../../ui/async.ts';
import { Empty, IconButton, Loading, Problem, Title } from '../../../ui/components.tsx';
import { SearchBox } from '../../../ui/search-box.tsx';
import { COLLAPSE_ICON } from '../../../ui/tree.tsx';
import { useHandover } from '../../../ui/use-handover.ts';
import { StatusLine } from '../../../ui/use-selection.tsx';
import type { ViewProps } from '../../../ui/view-props.ts';
import { sizeText } from '../sketch.ts';
import type { JsonViewData } from '../types.ts';
import { firstEdition, matchesOf, nextEdition, showMoved } from './edition.ts';
import { FullText } from './full-text.tsx';
import { JsonList } from './list.tsx';
import type { Branch } from './outline.ts';
import { PathBar } from './path-bar.tsx';
import { usePickedValues } from './use-picked-values.ts';
import './styles.css';

/** A longer string may not fit in its row in a narrow frame. */
const SHORT_TEXT = 16;

export function JsonView(given: ViewProps<JsonViewData>): VNode {
  const [edition, setEdition] = useState(() => firstEdition(given));
  const { view, link, outline: whole } = edition;
  const [, redraw] = useState({});
  const [jump, setJump] = useState<object>();
  const [typed, setTyped] = useState('');
  const search = useSettled(typed.trim(), 250);
  const drawn = useRef(whole);
  const ready = edition.matches?.search === search ? edition.matches : undefined;
  const found = useAsync(
    useMemo(() => (search && !ready ? () => matchesOf(link, search, drawn.current) : undefined), [link, search]),
  );
  // What is drawn stays until the new matches are here, unless its paths are those of other data.
  const standIn = [drawn.current, edition.matches].find((each) => each?.search && each.link === link);
  const matches = search && !found.error ? (ready ?? found.value ?? standIn) : undefined;
  const outline = matches ?? whole;
  drawn.current = outline;
  const picked = usePickedValues(edition, matches);

  useHandover(given, link, async (props) => {
    const next = await nextEdition(props, whole);
    const { current } = drawn;
    // If this fails, the view searches again and says why.
    const nextMatches = current.search
      ? await matchesOf(props.link, current.search, current).catch(() => undefined)
      : undefined;
    await picked.carryTo(next, (moves) => {
      showMoved(moves, whole, next.outline);
      setEdition({ ...next, matches: nextMatches });
    });
  });

  // When a search is cleared, the match that the person went to is shown in its place.
  const visited = useRef<string>(undefined);
  useEffect(() => {
    const path = visited.current;
    visited.current = undefined;
    if (search || !path) return;
    const show = (branch: Branch | undefined): void => {
      if (branch) whole.goTo(branch);
      setJump({});
    };
    // If it cannot be fetched, the tree stays as it was.
    whole.locate([path]).then(
      (all) => show(all.get(path)),
      () => {},
    );
  }, [search]);

  function onChange(): void {
    if (matches) visited.current = matches.slotAt(matches.active).branch?.path;
    redraw({});
  }

  function collapse(): void {
    for (const branch of outline.openBranches()) branch.setOpen(false);
    outline.active = 0;
    setJump({});
  }

  if (whole.length === 0) {
    return (
      <section class="stack">
        <Title text={view.title} />
        <FullText branch={whole.root} link={link} />
      </section>
    );
  }
  const active = outline.slotAt(Math.min(outline.active, outline.length - 1)).branch;
  const isLongText = active?.node.type === 'string' && active.node.text.length > SHORT_TEXT;
  const extent = matches ? count(matches.root.size, 'match', 'matches') : sizeText(view.root.type, whole.root.size);
  return (
    <section class="stack">
      <Title text={view.title} />
      <div class="toolbar">
        <SearchBox label="Search keys and values" value={typed} onChange={setTyped} />
        <IconButton label="Collapse all" path={COLLAPSE_ICON} onClick={collapse} />
      </div>
      {outline.length === 0 ? (
        <Empty>Nothing matches.</Empty>
      ) : (
        <>
          <JsonList key={outline.search} label={view.title || 'JSON'} {...{ outline, picked, jump, onChange }} />
          <PathBar path={active?.path ?? ''} />
        </>
      )}
      {isLongText && <FullText key={active.path} branch={active} link={link} />}
      {search && matches?.search !== search && !found.error ? (
        <Loading>Searching…</Loading>
      ) : (
        <StatusLine picks={picked.picks} text={extent} />
      )}
      {found.error && <Problem message={found.error} retry={found.retry} />}
    </section>
  );
}
