// Over figures a header stands out. Over words it has to be known by its names.
import { foldText } from '../values/text.ts';

/** Up to five words, and no sentence. */
export const SHORT_NAME: RegExp = /^(?!.*[":])(\S+( \S+){0,4})?(?<!\.)$/;

/** The last words of common names of columns, without accents, in English and the main languages of Europe. */
const USUAL_WORDS = new Set(
  `id key name names title type status description category code city country email mail url value label state region
  address phone role team company department customer product item sku user username author owner language group notes
  comment price amount cost quantity qty date number rate count tag word term text subject host hostname domain file
  vorname nachname kunde stadt ort land firma artikel bezeichnung beschreibung abteilung typ betrag preis menge datum
  nom prenom ville pays libelle prix montant nombre apellido ciudad pais descripcion precio nome cognome citta cidade
  naam stad plaats namn navn`.split(/\s+/),
);

export function isUsualName(name: string): boolean {
  if (name.length > 60) return false;
  const words = foldText(name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')).split(/[ _-]+/);
  return USUAL_WORDS.has(words.at(-1) as string);
}

/** Whether a name is usual or unlike the cells below it, and none of the names is one of those cells. */
export function headsWords(names: string[], rows: string[][]): boolean {
  const columns = names.map((_, column) => rows.flatMap((row) => row[column] || []));
  const isRepeated = (name: string, column: number): boolean =>
    rows.some((row) => row[column] === name && row.join() !== names.join());
  const standsOut = (name: string, column: number): boolean => {
    const cells = columns[column] as string[];
    if (isUsualName(name) && cells.filter(isUsualName).length <= cells.length / 2) return true;
    if (!/^\p{L}{2}[\p{L}_ -]*$/u.test(name) || cells.length < 3) return false;
    const isCategory = cells.length >= 3 * new Set(cells).size;
    const isOneLength =
      cells.length > 4 && cells.every(({ length }) => length === cells[0]?.length && length !== name.length);
    return isCategory || isOneLength || !cells.some((cell) => styleOf(cell) === styleOf(name));
  };
  const repeated = names.filter((name, column) => name && isRepeated(name, column)).length;
  return names.filter((name, column) => !isRepeated(name, column) && standsOut(name, column)).length > repeated;
}

function styleOf(cell: string): string {
  return [/^\p{Lu}/u, /\p{Ll}/u, /[@./]/, /\d/].map((mark) => mark.test(cell)).join();
}
