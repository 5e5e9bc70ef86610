// A server with the engine for SQL, and the official client in front of it.
import { RichContent, Vitrine } from 'mcp-vitrine';
import { duckdbEngine } from 'mcp-vitrine/duckdb';
import { onTestFinished } from 'vitest';
import { call, connect, handleOf, textOf } from './connect.ts';

/** Without an `engine`, it has one of its own, which ends with the test. The other options are the `Vitrine`'s. */
export async function serveWithEngine({ engine, limits, route, ...options } = {}) {
  const sql = engine ?? duckdbEngine(limits);
  if (!engine) onTestFinished(() => sql.close());
  const vitrine = new Vitrine({ timeZone: 'UTC', ...options, sql });
  let next = null;
  vitrine.registerTool('give', {}, () => next);
  const clientFor = async (connecting) => {
    const client = await connect(vitrine, { route, ...connecting });
    const textFrom = (tool) => async (args) => {
      const result = await call(client, tool, args);
      if (result.isError) throw new Error(textOf(result));
      return textOf(result);
    };
    const read = textFrom('vitrine_read_result');
    /** Takes rich content, or the records of a table. */
    const hold = async (content) => {
      next = Array.isArray(content) ? RichContent.table(content) : content;
      return handleOf(await call(client, 'give'));
    };
    const ask = async (handle, sql, more) => answerIn(await read({ handle, sql, ...more }));
    return { client, hold, read, ask, show: textFrom('vitrine_show_result') };
  };
  return { vitrine, clientFor, ...(await clientFor()) };
}

/** Takes apart the text of an answer that fits on one page. */
export function answerIn(text) {
  const [first, header, ...rest] = text.split('\n');
  const length = Number(/^Rows 1 to (\d+)/.exec(first)?.[1] ?? 0);
  const cellsOf = (line) =>
    line.split(/(?<= |^)\|(?= |$)/).map((cell) => cell.replace(/^ | $/g, '').replaceAll('\\|', '|'));
  return {
    text,
    headers: cellsOf(header),
    rows: rest.slice(0, length).map(cellsOf),
    lines: rest.slice(0, length),
    notes: [first.replace(/^.*?\.( |$)/, ''), ...rest.slice(length, -1)].join(' ').trim(),
    handle: /^Held at vitrine:\/\/results\/(\w+)$/.exec(rest.at(-1))?.[1],
  };
}
