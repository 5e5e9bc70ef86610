/** A ref for what appears under a view or a long text, which may fill the window. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
