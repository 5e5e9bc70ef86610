// How DuckDB writes and compares the names of tables and columns.

/** The same for all spellings of one name. DuckDB ignores the case of ASCII letters, and of no others. */
export function nameKey(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** The name as a person would write it in SQL: in quotes only if it needs them. */
export function written(name: string, keywords: readonly string[]): string {
  return /^[a-z_]\w*$/i.test(name) && !keywords.includes(nameKey(name)) ? name : quoted(name);
}
