import type { VNode } from 'preact';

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
      maxLength={500}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}
