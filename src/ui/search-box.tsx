// The search box of tables, outlines and code.
import type { VNode } from 'preact';
import type { Json } from '../base/json.ts';
import type { PartLink } from './view-props.ts';

const MAX_LENGTH = 500;

/** What has been typed in a search box, kept in the part's state. State that is no such text counts as none. */
export function useSearchText(link: PartLink): [typed: string, setTyped: (typed: string) => void] {
  const state = link.state<Json>('search', '');
  const setTyped = (typed: string): void => {
    state.value = typed;
  };
  return [typeof state.value === 'string' ? state.value.slice(0, MAX_LENGTH) : '', setTyped];
}

export function SearchBox({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange(value: string): void;
}): VNode {
  return (
    <input
      type="search"
      class="input search-box"
      aria-label={label}
      placeholder="Search"
      dir="auto"
      maxLength={MAX_LENGTH}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}
