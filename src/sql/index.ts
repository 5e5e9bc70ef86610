// The entry `mcp-vitrine/sql`.

export type { DataSource } from '../data/connector.ts';
export { type Run, type SqlSourceOptions, sqlSource } from './sql-source.ts';
