import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { withSeparators } from '../../base/text.ts';
import { Problem } from '../../ui/components.tsx';
import { useBatches } from '../../ui/show-more.tsx';
import type { Choice } from './address.ts';
import type { Lists } from './use-lists.ts';

const FILTERED_FROM = 12;
const BATCH = 300;

interface ListingsProps {
  lists: Lists;
  choice: Choice | undefined;
  /** False while the server is down, which explains them all. */
  showsProblems: boolean;
  onChoose(kind: Choice['kind'], id: string): void;
}

/** The server's tools, resources and templates. */
export function Listings({ lists, choice, showsProblems, onChoose }: ListingsProps): VNode {
  const [filter, setFilter] = useState('');
  const sections = [
    { kind: 'tool', title: 'Tools', ids: lists.tool.items?.map(({ name }) => name) ?? [] },
    { kind: 'resource', title: 'Resources', ids: lists.resource.items?.map(({ uri }) => uri) ?? [] },
    { kind: 'template', title: 'Templates', ids: lists.template.items?.map(({ uriTemplate }) => uriTemplate) ?? [] },
  ] as const;
  const all = sections.flatMap(({ ids }) => ids);
  const matches = (id: string): boolean => `${id} ${readable(id)}`.toLowerCase().includes(filter.trim().toLowerCase());
  return (
    <nav>
      {(all.length >= FILTERED_FROM || filter) && (
        <input
          class="input"
          type="search"
          aria-label="Filter the lists"
          placeholder="Filter"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      <div class="stack listings">
        {filter && !all.some(matches) && <p class="hint">Nothing matches.</p>}
        {sections.map(({ kind, title, ids }) => (
          <Listing
            key={kind}
            title={title}
            ids={ids.filter(matches)}
            current={choice?.kind === kind ? choice.id : undefined}
            problem={showsProblems ? lists[kind].problem : undefined}
            retry={lists[kind].retry}
            onChoose={(id) => onChoose(kind, id)}
          />
        ))}
      </div>
    </nav>
  );
}

interface ListingProps {
  title: string;
  ids: string[];
  current: string | undefined;
  problem: string | undefined;
  retry(): void;
  onChoose(id: string): void;
}

/** It is one stop for Tab, and the arrow keys move within it. */
function Listing({ title, ids, current, problem, retry, onChoose }: ListingProps): VNode | null {
  const [shown, more] = useBatches(ids, BATCH);
  const chosen = useRef<HTMLButtonElement>(null);
  const at = current === undefined ? -1 : shown.indexOf(current);
  useLayoutEffect(() => chosen.current?.scrollIntoView({ block: 'nearest' }), [current, at >= 0]);
  if (ids.length === 0 && !problem) return null;
  return (
    <section>
      <h2 class="side-title">
        {title}
        <span class="hint">{withSeparators(ids.length)}</span>
      </h2>
      <div role="toolbar" aria-orientation="vertical" aria-label={title} onKeyDown={moveFocus}>
        {shown.map((id, index) => (
          <button
            key={id}
            ref={index === at ? chosen : undefined}
            type="button"
            class="choice"
            aria-current={index === at}
            tabIndex={index === Math.max(at, 0) ? 0 : -1}
            title={id}
            onClick={() => onChoose(id)}
          >
            {readable(id)}
          </button>
        ))}
      </div>
      {more}
      {problem && <Problem message={problem} retry={retry} />}
    </section>
  );
}

/** With `São Paulo` for `S%C3%A3o%20Paulo`. */
function readable(id: string): string {
  try {
    return decodeURI(id);
  } catch {
    return id;
  }
}

function moveFocus(event: KeyboardEvent): void {
  const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll('button')];
  const at = buttons.indexOf(event.target as HTMLButtonElement);
  const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: buttons.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  buttons[to]?.focus();
}
