/** The unchecked payload for the arguments of `RichContent.table`. */
export function buildTable([headers, rows, options]: unknown[]): object {
  return { headers, rows, title: (options as { title?: unknown } | undefined)?.title };
}
