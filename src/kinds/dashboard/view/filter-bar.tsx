// The bar of a dashboard's `filters`: a button for each column, which opens a control that suits the column.
import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Json } from '../../../base/json.ts';
import type { ColumnInfo } from '../../../data/column-info.ts';
import { useAsync } from '../../../ui/async.ts';
import { Icon, Loading } from '../../../ui/components.tsx';
import { useHost } from '../../../ui/host.ts';
import { type Member, useClause } from '../../../ui/linking.ts';
import { useSize } from '../../../ui/use-size.ts';
import type { PartLink } from '../../../ui/view-props.ts';
import type { Column } from '../../table/view/columns.ts';
import type { Range } from '../types.ts';
import { type AskTable, askingOf } from './ask-table.ts';
import { barColumn, type Choice, choiceIn, choiceLabel, filtersOf, rangeType } from './choice.ts';
import { type LinkedTable, useNewMember } from './linked-part.tsx';
import { RangeControl } from './range-control.tsx';
import { ValueControl } from './value-control.tsx';

const OPEN_ICON = 'M4.5 6.5 8 10l3.5-3.5';

export function FilterBar({ names, table, link }: { names: string[]; table: LinkedTable; link: PartLink }): VNode {
  const ask = useMemo(() => askingOf(table, link), [table, link]);
  const [open, setOpen] = useState<string>();
  return (
    <fieldset class="row filter-bar" aria-label="Filters">
      {names.map((name) => {
        const info = table.columns.find((column) => column.name === name);
        const show = (isOpen: boolean): void => setOpen((now) => (isOpen ? name : now === name ? undefined : now));
        return info && <Control key={name} {...{ info, table, link, ask, show }} isOpen={open === name} />;
      })}
    </fieldset>
  );
}

interface ControlProps {
  info: ColumnInfo;
  table: LinkedTable;
  link: PartLink;
  ask: AskTable;
  isOpen: boolean;
  show(isOpen: boolean): void;
}

function Control({ info, table, link, ask, isOpen, show }: ControlProps): VNode {
  const { locale = navigator.language } = useHost();
  const column = useMemo(() => barColumn(info, locale), [info, locale]);
  const member = useNewMember(table)?.member as Member;
  const state = link.state<Json>(`filter ${info.name}`, null);
  const choice = useMemo(() => choiceIn(state.value, column), [state.value, column]);
  const choose = (chosen: Choice): void => {
    state.value = chosen;
  };
  const clause = useMemo(() => {
    if (!choice) return undefined;
    const narrowing = { filters: filtersOf(choice, column) };
    return { chips: [{ label: choiceLabel(choice, column), narrowing, clear: () => choose(null) }] };
  }, [choice, column]);
  useClause(member, clause);
  const button = useRef<HTMLButtonElement>(null);
  return (
    <>
      <button
        ref={button}
        type="button"
        class="button"
        aria-haspopup="dialog"
        aria-expanded={isOpen}
        data-active={choice !== null}
        title={clause?.chips[0]?.label}
        onClick={() => show(!isOpen)}
      >
        <bdi>{column.header}</bdi>
        <Icon path={OPEN_ICON} />
      </button>
      {isOpen && (
        <Panel label={`Filter by ${column.header}`} button={button} close={() => show(false)}>
          <Chooser {...{ column, member, ask, choice, choose }} />
        </Panel>
      )}
    </>
  );
}

interface ChooserProps {
  column: Column;
  member: Member;
  ask: AskTable;
  choice: Choice;
  choose(choice: Choice): void;
}

/** Only the data tells whether a column of numbers has few values. That is asked when its control is opened. */
function Chooser({ member, choice, ...props }: ChooserProps): VNode {
  const { ask, column } = props;
  const type = rangeType(column);
  const fetchRange = useMemo(
    () => type && ((signal: AbortSignal) => ask<Range | null>({ range: column.name }, signal)),
    [ask, column, type],
  );
  // A range can be typed without knowing its ends, and the line of chips says why the server cannot be asked.
  const { previous, value: range = previous, error } = useAsync(fetchRange);
  if (type && range === undefined && !error) return <Loading />;
  const picked = Array.isArray(choice) ? choice : undefined;
  const ends = Array.isArray(choice) ? null : choice;
  // A refresh may change which control suits the column, and what was chosen before must stay in sight.
  if (!type || picked || (range === null && !ends))
    return <ValueControl {...props} member={member} picked={picked ?? []} />;
  return <RangeControl {...props} range={range ?? undefined} chosen={ends ?? { type, from: '', to: '' }} />;
}

interface PanelProps {
  label: string;
  button: RefObject<HTMLButtonElement | null>;
  close(): void;
  children: ComponentChildren;
}

/** Lies over the parts, under its button. Escape closes it, and so does a click or the focus anywhere else. */
function Panel({ label, button, close, children }: PanelProps): VNode {
  const panel = useRef<HTMLDivElement>(null);
  const { height } = useSize(panel);
  const anchor = button.current as HTMLButtonElement;
  const place = useMemo(
    () => ({ '--at': `${anchor.offsetLeft}px`, top: `${anchor.offsetTop + anchor.offsetHeight}px` }),
    [height],
  );

  // The frame is only as high as the dashboard, and would cut the panel off.
  useLayoutEffect(() => {
    const element = panel.current as HTMLElement;
    const dashboard = element.closest('.dashboard') as HTMLElement;
    dashboard.style.minHeight = `${element.getBoundingClientRect().bottom - dashboard.getBoundingClientRect().top}px`;
    return () => dashboard.style.removeProperty('min-height');
  }, [height]);

  useLayoutEffect(() => {
    const element = panel.current as HTMLElement;
    element.focus({ preventScroll: true });
    const onOutside = (event: Event): void => {
      const path = event.composedPath();
      if (!path.includes(element) && !path.includes(anchor)) close();
    };
    // Closing may move what is under the pointer, so a press outside closes it only once that is a click.
    const onFocus = (event: Event): unknown => (event.target as Element).matches(':focus-visible') && onOutside(event);
    const listening = new AbortController();
    document.addEventListener('click', onOutside, { capture: true, signal: listening.signal });
    document.addEventListener('focusin', onFocus, { signal: listening.signal });
    return () => listening.abort();
  }, []);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Escape') return;
    event.preventDefault();
    event.stopPropagation();
    anchor.focus();
    close();
  }

  return (
    <div
      ref={panel}
      class="filter-panel"
      role="dialog"
      aria-label={label}
      tabIndex={-1}
      style={place}
      onKeyDown={onKeyDown}
    >
      {children}
    </div>
  );
}
