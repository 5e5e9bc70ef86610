// Lays out a dashboard's parts as tabs. A part is drawn when its tab is first opened, and stays drawn from then on.
import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { heading } from '../../../base/text.ts';
import type { Part } from '../../../protocol/part.ts';
import type { LayoutProps } from './layout-props.ts';
import { LinkedPart } from './linked-part.tsx';

/** A tab may cut a longer title short, so its part shows that title too. */
const MAX_WHOLE_NAME_LENGTH = 28;
/** This much of the next tab stays in sight, to show that there is one. */
const GLIMPSE = 40;

export function Tabs(props: LayoutProps): VNode {
  const { view, keys, names } = props;
  const { parts, title, titles, tabs = [] } = view;
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const [open, choose] = useOpenTab(props);
  const opened = useRef(new Set<number | undefined>()).current.add(keys[open]);
  const tabAt = (index: number): HTMLElement => list.current?.children[index] as HTMLElement;
  useLayoutEffect(() => reveal(tabAt(open)), [open]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = getComputedStyle(tabAt(open)).direction === 'rtl' ? -1 : 1;
    const target = { ArrowRight: open + step, ArrowLeft: open - step, Home: 0, End: -1 }[event.key];
    if (target === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const index = (target + tabs.length) % tabs.length;
    choose(index);
    tabAt(index).focus();
  }

  return (
    <>
      <div ref={list} class="tab-list" role="tablist" aria-label={title || 'Dashboard'} onKeyDown={onKeyDown}>
        {tabs.map((name, index) => (
          <button
            key={keys[index]}
            id={`${id}-tab-${keys[index]}`}
            type="button"
            role="tab"
            dir="auto"
            title={name.length > MAX_WHOLE_NAME_LENGTH ? name : undefined}
            tabIndex={index === open ? 0 : -1}
            aria-selected={index === open}
            aria-controls={opened.has(keys[index]) ? `${id}-panel-${keys[index]}` : undefined}
            onClick={() => choose(index)}
          >
            {name}
          </button>
        ))}
      </div>
      <div class="tab-panels">
        {/* The panels keep the order in which they were opened, since one that moved would lose its scrolling. */}
        {[...opened].map((key) => {
          const index = keys.indexOf(key as number);
          const part = parts[index];
          if (!part) return null;
          return (
            <div
              key={key}
              id={`${id}-panel-${key}`}
              class="tab-panel"
              role="tabpanel"
              // biome-ignore lint/a11y/noNoninteractiveTabindex: a panel may have nothing else that takes the focus.
              tabIndex={0}
              aria-labelledby={`${id}-tab-${key}`}
              inert={index !== open}
              data-named={isNamedByTab(part, titles?.[index])}
            >
              <LinkedPart part={part} name={names[index]} isHidden={index !== open} />
            </div>
          );
        })}
      </div>
    </>
  );
}

/** Whether the tab says all of the part's title. A refresh of the part alone may give it one that the tab lacks. */
function isNamedByTab({ refresh }: Part, title = ''): boolean {
  return title.length <= MAX_WHOLE_NAME_LENGTH && !refresh;
}

/** The index of the open tab, and a way to open another. The tab follows its part through a refresh, and the model is told. */
function useOpenTab({ view, link, keys, names }: LayoutProps): [open: number, choose: (index: number) => void] {
  const chosen = link.state<string>('tab', '');
  const openKey = useRef<number>(undefined);
  const byName = names.indexOf(chosen.value);
  const byKey = keys.indexOf(openKey.current as number);
  const open = byKey >= 0 ? byKey : Math.max(0, byName);
  openKey.current = keys[open];

  // Until then the summary is right, which says that the first tab is open.
  const hasMoved = open > 0 || chosen.value !== '';
  const [name, tab, path] = [names[open] as string, view.tabs?.[open], view.parts[open]?.path];
  useLayoutEffect(() => {
    if (!hasMoved) return;
    chosen.value = name;
    const told = `The person has the ${heading('tab', tab)} (part "${path}") of the ${heading('dashboard', view.title)} open, and does not see its other tabs.`;
    link.tell(() => told);
    return () => link.tell(undefined);
  }, [hasMoved, name, tab, path, view.title]);

  const choose = (index: number): void => {
    openKey.current = keys[index];
    chosen.value = names[index] as string;
  };
  return [open, choose];
}

/** Scrolls only the list of tabs. `scrollIntoView` would also move the chat around the frame. */
function reveal(tab: HTMLElement): void {
  const list = tab.parentElement as HTMLElement;
  const [inner, outer] = [tab.getBoundingClientRect(), list.getBoundingClientRect()];
  const margin = Math.min(GLIMPSE, (outer.width - inner.width) / 2);
  list.scrollLeft += Math.min(0, inner.left - margin - outer.left) + Math.max(0, inner.right + margin - outer.right);
}
