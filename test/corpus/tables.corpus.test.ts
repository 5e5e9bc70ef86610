// Reads the CSV and TSV files that a `tables.json` labels, and counts those that become the right tables.
// Its form is `{ files: { NAME: { encoding, tables: [{ rows, columns, first, sum?: { column, value } }] } } }`.
// `rows` leaves out titles, notes, units and totals. `columns` counts those that have a name or a cell, and
// `sum.column` is a place among them, from 0. `first` is the first filled cell of the first row.
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { modelText } from '../../src/preview/api.ts';
import { findHandle } from '../../src/protocol/view-protocol.ts';
import { connect } from '../support/connect.ts';
import { corpusFiles } from '../support/corpus.ts';

const TARGET = 0.85;

const written = (cell) => String(cell ?? '').trim();

/** Each table of a dict, with the `part` that names it in a question. */
function tablesIn(dict, path = []) {
  if (dict.kind === 'table') return [{ ...dict, part: path.join('.') }];
  return (dict.components ?? []).flatMap((component, index) => tablesIn(component, [...path, index]));
}

/** A name that the reader made up, which is nowhere in the text, does not make an empty column count. */
function usedColumns({ headers, rows }, text) {
  const isNamed = (index) => written(headers[index]) !== '' && text.includes(written(headers[index]));
  return [...headers.keys()].filter((index) => isNamed(index) || rows.some((row) => written(row[index]) !== ''));
}

/** Takes the column's name from a first page, as a model does. */
async function askSum(read, part, index) {
  const column = (await read({ part, limit: 1 })).split('\n')[1].split(' | ')[index];
  return read({ part, aggregate: [{ op: 'sum', column, as: 'answer' }] });
}

/** How a table differs from its label, if it does. */
async function faultOf(table, { rows, columns, first, sum }, text, read) {
  const used = usedColumns(table, text);
  const start = table.rows[0]?.map(written).find((cell) => cell !== '');
  if (start !== first) return `starts with "${start}", not "${first}"`;
  if (table.rows.length !== rows) return `has ${table.rows.length} rows, not ${rows}`;
  if (used.length !== columns) return `has ${used.length} columns, not ${columns}`;
  if (!sum) return undefined;
  const answer = await askSum(read, table.part, used[sum.column]);
  const figure = Number(/^answer\n(.+)$/m.exec(answer)?.[1]);
  if (Math.abs(figure - sum.value) <= 1e-9 * Math.max(1, Math.abs(sum.value))) return undefined;
  return `does not sum to ${sum.value}: ${answer.replaceAll('\n', ' / ')}`;
}

/** Why a text is a miss, if it is. Further tables are no fault, since an account's details may make one. */
async function missOf(text, labels) {
  const rich = RichContent.auto(text);
  const tables = tablesIn(rich.toDict());
  if (tables.length === 0) return `is ${rich.kind}, not a table`;
  if (tables.length < labels.length) return `has ${tables.length} of its ${labels.length} tables`;

  const vitrine = new Vitrine({ timeZone: 'UTC' });
  vitrine.registerTool('file', {}, () => rich);
  const client = await connect(vitrine);
  const call = async (name, args) => modelText(await client.callTool({ name, arguments: args }));
  const handle = findHandle(await call('file', {}));
  const read = (question) => call('vitrine_read_result', { handle, ...question });

  for (const label of labels) {
    const faults = await Promise.all(tables.map((table) => faultOf(table, label, text, read)));
    if (!faults.includes(undefined)) return faults.join('; its next table ');
    tables.splice(faults.indexOf(undefined), 1);
  }
  return undefined;
}

for (const path of corpusFiles(/(^|[\\/])tables\.json$/)) {
  const { files } = JSON.parse(readFileSync(path, 'utf8'));
  // The folder may hold files of this name for cases of other sorts too.
  if (!files) continue;
  const folder = dirname(path);

  test(`${TARGET * 100}% of the files in ${basename(folder)} become the right tables`, async () => {
    const misses = [];
    for (const [name, { encoding, tables }] of Object.entries(files)) {
      const text = new TextDecoder(encoding).decode(readFileSync(join(folder, name)));
      const miss = await missOf(text, tables).catch((error) => `throws ${error}`);
      if (miss) misses.push(`${name} ${miss}`);
    }
    const count = Object.keys(files).length;
    const right = count - misses.length;
    const total = `${basename(folder)}: ${right} of ${count} are right (${((100 * right) / count).toFixed(1)}%).`;
    console.log([...misses, total].join('\n'));
    expect(right / count).toBeGreaterThanOrEqual(TARGET);
  });
}
