// Asks content directly, without a server.
import { parsedContents } from '../../src/content/parse.ts';
import { typeText } from '../../src/data/messages.ts';
import { readQuery } from '../../src/data/read-query.ts';
import { OpenRecord } from '../../src/store/open-record.ts';

/** The content as a server would hold it. */
export function openResultOf(rich, zones = { timeZone: 'UTC' }) {
  const parsed = parsedContents.get(rich);
  return new OpenRecord({ type: 'result', owner: null, expiresAt: 8e15, ...zones, content: parsed.content }, parsed);
}

export const rootOf = (rich, zones) => openResultOf(rich, zones).root;

export const summarize = (rich, room) => rootOf(rich).summarize(room);

export async function gridOf(rich) {
  const { columns, rows } = await (await rootOf(rich).table()).query({ offset: 0, limit: Infinity });
  return { headers: columns.map(({ name }) => name), rows: rows.map(({ cells }) => cells) };
}

/** Answers questions with the cells as they are shown. Its `types` are those that a summary gives. */
export async function asker(table, zones) {
  const source = await rootOf(table, zones).table();
  const ask = async (question) => {
    const answer = await source.query(readQuery(question, source.columns, 100));
    return { ...answer, rows: answer.rows.map(({ shown }) => shown) };
  };
  return Object.assign(ask, { types: source.columns.map(typeText) });
}

export const many = (length, make) => Array.from({ length }, (_, index) => make(index));

/** The rows of what a chart draws. */
export async function drawnRows(rich, zones) {
  const { rows } = await (await rootOf(rich, zones).drawn()).query({ offset: 0, limit: Infinity });
  return rows.map(({ cells }) => cells);
}
