// Lists a table's columns in its summary. Names and types come first, and what room they leave is shared between the
// columns' values and the first rows. Where a line for each column would leave little, those of one type share a line.
import { type Claim, type Offer, priceFactor, sampleText, shareOut } from '../../../base/samples.ts';
import { count } from '../../../base/text.ts';
import { shownName } from '../../../data/column-info.ts';

/** A name is cut only where whole ones would crowd out all else, since a question must give it exactly. */
const [LONG_NAME, SHORT_NAME] = [200, 40];
/** Columns have a line each if their names and types then take no more than this share of the room. */
const LINES_SHARE = 0.55;
/** Where not all names fit in any case, a few values say more than a few more names. */
const NAMES_SHARE = 0.85;

export interface ListedColumn {
  name: string;
  /** Its type, and all else that must be said of it. */
  type: string;
}

/** What there is to say besides names and types. Each is asked for only if it may be said. */
export interface Extras {
  values(column: number): Promise<Offer[]>;
  /** Lines to follow the list, which need the columns to be in their order. */
  rows(): Promise<Offer[]>;
  /** The room that the names of the rows will take before all else. */
  reserved: number;
}

/** Such as `- price: number in €`, after a line break. */
export function columnLine({ name, type }: ListedColumn, nameLength: number = LONG_NAME): string {
  return `\n- ${nameText(name, nameLength)}: ${type}`;
}

/** The list in at most `room` characters, with each line after a line break. */
export async function columnList(columns: readonly ListedColumn[], extras: Extras, room: number): Promise<string> {
  const namesLength = columns.reduce((sum, { name }) => sum + Math.min(name.length, LONG_NAME), 0);
  const nameLength = namesLength > room * 0.7 ? SHORT_NAME : LONG_NAME;
  if (howManyFit(columns, nameLength, room) === columns.length) return allOf(columns, nameLength, extras, room);
  const first = columns.slice(0, howManyFit(columns, nameLength, room * NAMES_SHARE));
  const rest = moreColumns(columns.length - first.length);
  return (await allOf(first, nameLength, { ...extras, rows: async () => [] }, room - rest.length)) + rest;
}

/** Lists columns that are known to fit in shared lines. */
async function allOf(
  columns: readonly ListedColumn[],
  nameLength: number,
  extras: Extras,
  room: number,
): Promise<string> {
  const lines = columns.map((column) => columnLine(column, nameLength));
  const length = lines.join('').length;
  const grouped = groupedLines(columns, nameLength);
  // With long names, sharing lines saves too little to be worth the loss of their order.
  const hasOwnLines =
    length <= (room - extras.reserved) * LINES_SHARE || (length <= room && length - grouped.length < room / 8);
  const claims: Claim[] = [];
  for (const [index, line] of lines.entries()) {
    const { name } = columns[index] as ListedColumn;
    const values = await extras.values(index);
    claims.push({
      least: hasOwnLines ? line : `${nameText(name, nameLength)}, `,
      offers: values.map(({ text, price }) => ({ text: `${line}, ${text}`, price: price * priceFactor(name) })),
    });
  }
  if (hasOwnLines) return shareOut([...claims, { least: '', offers: await extras.rows() }], room - length).join('');

  const texts = shareOut(claims, room - grouped.length);
  const isBare = (index: number): boolean => texts[index] === claims[index]?.least;
  const bare = columns.filter((_, index) => isBare(index));
  return texts.filter((_, index) => !isBare(index)).join('') + groupedLines(bare, nameLength);
}

/** Such as `- id, price: number`, for each type. */
function groupedLines(columns: readonly ListedColumn[], nameLength: number): string {
  const names = new Map<string, string[]>();
  for (const { name, type } of columns) names.set(type, [...(names.get(type) ?? []), nameText(name, nameLength)]);
  return [...names].map(([type, ofType]) => `\n- ${ofType.join(', ')}: ${type}`).join('');
}

/** How many of the first columns fit in shared lines, along with the count of any others. */
function howManyFit(columns: readonly ListedColumn[], nameLength: number, room: number): number {
  const types = new Set<string>();
  let [left, withCount] = [room, 0];
  for (const [index, column] of columns.entries()) {
    left -= types.has(column.type)
      ? nameText(column.name, nameLength).length + 2
      : columnLine(column, nameLength).length;
    if (left < 0) return withCount;
    types.add(column.type);
    if (left >= moreColumns(columns.length - index - 1).length) withCount = index + 1;
  }
  return columns.length;
}

function moreColumns(columns: number): string {
  return `\n… and ${count(columns, 'more column')}`;
}

function nameText(name: string, length: number): string {
  return name.length > length ? shownName(name, length) : sampleText(name, length);
}
