// Reads an xlsx file as one table for each that its sheets have.
import { describe } from '../../../../base/intake.ts';
import { count, oneLine } from '../../../../base/text.ts';
import type { Work } from '../../../../base/work.ts';
import type { Format } from '../../../column-info.ts';
import { finished } from '../../finish.ts';
import { type Shape, type TableShape, together, withCaution, withNotes } from '../../shape.ts';
import { tablesOfRows } from '../../sheet/sheet.ts';
import type { FileIntake } from '../file-intake.ts';
import { numberFormat } from './formats.ts';
import { type Book, Worksheet } from './worksheet.ts';
import { elementsAt, isTrue, readXml, unescaped, WorkbookTexts } from './xml.ts';
import { verify, type ZipPart, zipParts } from './zip.ts';

interface Sheet {
  name: string;
  isHidden: boolean;
  part: ZipPart;
}

interface Workbook extends Book {
  /** Those to read. */
  sheets: Sheet[];
  /** How many are left out for being hidden. */
  hidden: number;
}

/** A part that another names, by the last word of the relation's type. */
interface Relation {
  id: string | undefined;
  type: string | undefined;
  path: string;
}

export function* workbookShape(bytes: Uint8Array, wanted: string | undefined, intake: FileIntake): Work<Shape> {
  const book = yield* intake.decoding('workbook', openWorkbook(bytes, wanted, intake));
  const left = `The workbook also has ${count(book.hidden, 'hidden sheet')}, not read.`;
  const shapes: Shape[] = [];
  for (const { name, part } of book.sheets) {
    const sheet = new Worksheet(book, intake);
    yield* intake.decoding('workbook', readXml(part, sheet));
    const tables = sheet.cells.isEmpty ? [] : yield* tablesOfRows(sheet.rows());
    const [formats, cautions] = [sheet.formatsByHeading(), sheet.cautions()];
    if (tables.length === 0 && cautions.length > 0)
      shapes.push({ kind: 'code', title: name, text: cautions.join('\n') });
    for (const table of tables) {
      intake.spend(table.rows.size);
      const notes = book.hidden > 0 && shapes.length === 0 ? [left] : [];
      const title = table.title ? `${name}: ${table.title}` : name;
      shapes.push({ ...withCaution(withNotes(withFormats(table, formats), notes), cautions.join(' ')), title });
    }
  }
  const empty = wanted === undefined ? 'its sheets are empty' : `the sheet ${describe(wanted)} is empty`;
  const cause = book.hidden > 0 ? `${empty}, but for hidden ones. Name one as sheet` : empty;
  return yield* finished(together(shapes) ?? intake.fail(cause));
}

function* openWorkbook(bytes: Uint8Array, wanted: string | undefined, intake: FileIntake): Work<Workbook> {
  const parts = yield* zipParts(bytes);
  let unpacked = 0;
  /** Every part that is read passes through here, so their sizes are added up before any of them is parsed. */
  function* verified(paths: (string | undefined)[]): Work<(ZipPart | undefined)[]> {
    const found = paths.map((path) => parts.get(path ?? ''));
    for (const part of found) {
      if (part?.isEncrypted) intake.fail('its zip has a password. Unpack it first');
      unpacked += part?.size ?? 0;
      intake.checkUnpacked(unpacked);
    }
    for (const part of found) if (part) yield* verify(part);
    return found;
  }
  function* relationsOf(path: string): Work<Relation[]> {
    const [part] = yield* verified([path.replace(/[^/]*$/, '_rels/$&.rels')]);
    const [relations] = yield* elementsAt(part, 'Relationships/Relationship');
    return relations.map(({ Id, Type, Target = '' }) => ({
      id: Id,
      type: Type?.split('/').at(-1),
      path: decodeURIComponent(new URL(Target, `file:///${path}`).pathname.slice(1)).toLowerCase(),
    }));
  }
  const pathOf = (relations: Relation[], type: string): string | undefined =>
    relations.find((relation) => relation.type === type)?.path;

  const path = pathOf(yield* relationsOf(''), 'officeDocument') ?? 'xl/workbook.xml';
  if (path.endsWith('.bin')) intake.fail('it is a binary workbook (.xlsb). Save it as .xlsx');
  const [main] = yield* verified([path]);
  const [listed, [settings], [calculation]] = yield* elementsAt(
    main,
    'sheets/sheet',
    'workbook/workbookPr',
    'workbook/calcPr',
  );
  if (listed.length === 0) intake.fail('it is a zip, but no xlsx workbook. Unpack it, or save it as .xlsx');
  const relations = yield* relationsOf(path);
  const byId = new Map(relations.map((relation) => [relation.id, relation]));
  const all = listed
    .filter(({ id }) => byId.get(id)?.type !== 'chartsheet')
    .map(({ name = '', state = 'visible', id }) => ({
      name: unescaped(name),
      isHidden: state !== 'visible',
      path: byId.get(id)?.path,
    }));
  const chosen = wanted === undefined ? all.filter(({ isHidden }) => !isHidden) : [sheetNamed(wanted, all, intake)];
  const [styles, strings, ...sheetParts] = yield* verified([
    pathOf(relations, 'styles'),
    pathOf(relations, 'sharedStrings'),
    ...chosen.map((sheet) => sheet.path),
  ]);
  const sheets = chosen.map((sheet, index) => {
    const part = sheetParts[index];
    if (!part) throw new Error(`the sheet ${describe(sheet.name)} is missing`);
    return { ...sheet, part };
  });
  const texts = new WorkbookTexts(intake);
  if (strings) yield* readXml(strings, texts);
  return {
    sheets,
    hidden: wanted === undefined ? all.length - chosen.length : 0,
    texts,
    formats: yield* formatsOf(styles),
    isFrom1904: isTrue(settings?.date1904),
    isUncalculated: isTrue(calculation?.fullCalcOnLoad),
  };
}

/** An error may reach a model, so it does not give the names of hidden sheets. */
function sheetNamed<Named extends Omit<Sheet, 'part'>>(wanted: string, sheets: Named[], intake: FileIntake): Named {
  const found = sheets.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (found) return found;
  const names = sheets.flatMap(({ name, isHidden }) => (isHidden ? [] : name));
  const hidden = names.length < sheets.length ? `, and ${count(sheets.length - names.length, 'hidden one')}` : '';
  return intake.fail(`it has no sheet ${describe(wanted)}. Its sheets are ${oneLine(names, 1_000)}${hidden}`);
}

function* formatsOf(styles: ZipPart | undefined): Work<Book['formats']> {
  const [own, cellStyles] = yield* elementsAt(styles, 'numFmts/numFmt', 'cellXfs/xf');
  const codes = new Map(own.map(({ numFmtId, formatCode }) => [numFmtId, formatCode]));
  const formats: Book['formats'] = [];
  for (const { numFmtId } of cellStyles) {
    formats.push(numberFormat(Number(numFmtId), codes.get(numFmtId)));
    yield;
  }
  return formats;
}

/** Percentages and money stay the numbers that the workbook has, and are shown as the sheet shows them. */
function withFormats(table: TableShape, formats: Map<string, Format | undefined>): TableShape {
  const columns = table.headers.map((name, index) => {
    const cells = table.rows.cells.columns[index];
    const format =
      cells?.numbers && !cells.shape && !cells.numerals ? formats.get(headingIn(name, formats)) : undefined;
    return format ? { name, format } : name;
  });
  return columns.some((column) => typeof column === 'object') ? Object.assign({ columns }, table) : table;
}

/** A header of several rows is joined with spaces, so a column's name may only end with its heading. */
function headingIn(name: string, headings: Map<string, unknown>): string {
  let rest = name.replace(/\s+/g, ' ');
  while (!headings.has(rest) && rest.includes(' ')) rest = rest.slice(rest.indexOf(' ') + 1);
  return rest;
}
