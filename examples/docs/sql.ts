// #region engine
import { Vitrine } from 'mcp-vitrine';
import { duckdbEngine } from 'mcp-vitrine/duckdb';

const vitrine = new Vitrine({ sql: duckdbEngine({ timeoutMs: 10_000 }) });
// #endregion

declare const [handle, ctx]: Parameters<Vitrine['result']>;

// #region own
const orders = await vitrine.result(handle, ctx);
const { rows, notes } = await orders.query({ sql: 'select sum(qty * price) from t' });
// #endregion
console.log(rows, notes);
