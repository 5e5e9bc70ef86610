/** The header is row -1. */
export interface Cell {
  row: number;
  column: number;
}

/** Where a key moves to in the ARIA grid pattern, before clamping. Nothing for any other key. */
export function movedBy(
  { key, ctrlKey, metaKey }: KeyboardEvent,
  { row, column }: Cell,
  page: number,
): Cell | undefined {
  const far = ctrlKey || metaKey;
  const moves: Record<string, Cell> = {
    ArrowDown: { row: far ? Infinity : row + 1, column },
    ArrowUp: { row: far ? 0 : row - 1, column },
    ArrowRight: { row, column: column + 1 },
    ArrowLeft: { row, column: column - 1 },
    PageDown: { row: row + page, column },
    PageUp: { row: Math.max(0, row - page), column },
    Home: { row: far ? 0 : row, column: 0 },
    End: { row: far ? Infinity : row, column: Infinity },
  };
  return moves[key];
}
