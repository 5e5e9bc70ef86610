// Decides which parts of another server's result are held, and which go on to the model.
import type { ContentBlock } from '@modelcontextprotocol/server';
import type { Fields } from '../base/intake.ts';
import { count, cutPoint, messageOf, oneLine } from '../base/text.ts';
import { runInSlices, type Work } from '../base/work.ts';
import { type Piece, piecesOf, withRestHeeded, wordsBeside } from '../data/reader/blocks.ts';
import { textShape, textsApart } from '../data/reader/logs-and-diffs.ts';
import { asOne, flatParts, type Shape, writtenIn } from '../data/reader/shape.ts';
import { shapeOf } from '../data/reader/shape-of.ts';
import { withoutFormSecrets } from '../kinds/form/server/withhold.ts';
import type { HeldFile } from '../store/records.ts';
import { type EmbeddedFile, filesIn, isMeantAsData, type ReadFile, readFile } from './embedded-files.ts';
import { WrittenJson } from './long-message.ts';
import { isLongerThan, notSaidIn, parsed, shortMembersOf } from './restating.ts';
import { skillIn } from './skill-results.ts';

/** Text that is neither data nor a log may be a file that the model has to edit, so it passes whole up to this length. */
const MAX_WHOLE_TEXT = 100_000;
/** Data this short costs the model less than its summary would, even beside other data. */
const SHORT_DATA = 1_000;
const REASON_LENGTH = 300;
const MAX_TOLD_REST = 4_000;

type TextBlock = Extract<ContentBlock, { type: 'text' }>;

export interface Reading {
  over: number;
  /** The locale in which the server writes its numbers and dates. */
  locale?: string | undefined;
  /** Stops the reading of data, which is then held as text. */
  signal: AbortSignal;
}

export interface Holding {
  /** A skill result with rich content, which the tool wrote or else was made of its data. */
  skill: Fields;
  isToolsOwn: boolean;
  /** Whether a log is among what is held. */
  hasLog: boolean;
  /** All the text that is taken out of the result, as it was written. */
  original: string;
  files: HeldFile[];
  kept: ContentBlock[];
  /** What `kept` says, for the person. */
  caption: string;
}

export interface Choice {
  /** Absent if the result is to pass. */
  holding?: Holding;
  /** For the model: why files that were meant as data pass as they are. */
  notes: TextBlock[];
}

interface HeldPiece extends Piece {
  /** What its blocks had besides its shape, for the model and the person. */
  told?: string;
}

/** The parts of a result that are to be held, as they were read. */
interface Found {
  /** Of its text blocks. */
  pieces: HeldPiece[];
  files: ReadFile[];
  /** Why other files were not read. */
  reasons: string[];
  skill?: Fields;
}

export async function whatToHold(
  content: ContentBlock[],
  structured: WrittenJson | undefined,
  reading: Reading,
): Promise<Choice> {
  const texts = content.filter(isText).map(({ text }) => text);
  const found = (await skillAmong(texts, structured)) ?? (await largeData(content, texts, reading));
  const { pieces, files, reasons } = found;
  const hasData = [...pieces, ...files].some(({ shape }) => shape.kind !== 'code');
  if (structured && !hasData && (await runInSlices(isLongerThan(reading.over, structured, content)))) {
    const isRepeated = !(await runInSlices(notSaidIn(content.filter(isText), structured)));
    const { length } = structured.bytes;
    const blocks = isRepeated ? [...texts.keys()] : [];
    const piece = unwrappedTexts({ blocks, shape: await shapeOfStructured(structured, reading) }, length);
    // A list of a log's lines is better held as that log.
    const repeatsLog = isRepeated && pieces.some(({ shape }) => isLog(shape));
    if (!repeatsLog && isHeldAt(length, piece.shape, reading.over)) pieces.splice(0, Number(isRepeated), piece);
  }
  const notes = reasons.map(textBlock);
  if (pieces.length + files.length === 0) return { notes };
  return { holding: await runInSlices(holdingOf(found, content, structured, reading)), notes };
}

function* holdingOf(
  { pieces, files, reasons, skill }: Found,
  content: ContentBlock[],
  structured: WrittenJson | undefined,
  { over, locale }: Reading,
): Work<Holding> {
  const texts = content.filter(isText).map(({ text }) => text);
  const isTaken = takenBy(pieces, texts.length);
  const fileBlocks = new Set(files.map(({ block }) => block));
  const [gone, kept]: [ContentBlock[], ContentBlock[]] = [[], []];
  let textIndex = 0;
  for (const block of content) {
    const isGone = isText(block) ? isTaken[textIndex++] : fileBlocks.has(block);
    (isGone ? gone : kept).push(block);
  }
  yield;

  // Each of its keys may repeat another choice of the blocks.
  const choices = [gone, ...files.map(({ block }) => [block])];
  if (files.length > 0 || kept.some(isText)) choices.push(content.filter(isText));
  if (kept.some((block) => !isText(block))) choices.push(content);
  let more = structured?.bytes;
  for (const blocks of choices) more &&= yield* notSaidIn(blocks, new WrittenJson(more, structured?.strings));

  const original = texts.filter((_, index) => isTaken[index]);
  const heldFiles = files.map((file) => placed(file, original));
  const isDrawn = pieces.some((piece) => piece.blocks.length === 0);
  const told = pieces.flatMap((piece) => piece.told ?? []);
  if (more && !isDrawn) told.push(remarkOn(more, lengthOf(original) + 1, over));
  if (more && structured) original.push(yield* structured.text());
  yield;
  const read = [...pieces, ...files].map(({ shape }) => shape);
  const shapes = yield* withRestHeeded(read, texts, pieces, more && !isDrawn ? yield* shortMembersOf(more) : undefined);
  return {
    skill: skill ?? { success: true, __rich__: writtenIn(asOne(shapes), locale) },
    isToolsOwn: skill !== undefined,
    hasLog: read.flatMap((shape) => flatParts(shape)).some(isLog),
    original: original.join('\n'),
    files: heldFiles,
    kept: [...kept, ...[...told, ...reasons].map(textBlock)],
    caption: [wordsBeside(texts, pieces), ...told, ...reasons].filter(Boolean).join('\n'),
  };
}

/** For data that is past a limit even as text, such as that on lines. All of it is still in the original. */
export function startOf(original: string, cause: unknown): Fields {
  const text = original.slice(0, cutPoint(original, MAX_WHOLE_TEXT));
  const message = `This is only the start of the result. ${oneLine(messageOf(cause), REASON_LENGTH)}`;
  return { success: true, message, __rich__: { kind: 'code', text, title: 'The start of the result' } };
}

async function skillAmong(texts: string[], structured: WrittenJson | undefined): Promise<Found | undefined> {
  const found = await runInSlices(skillIn(texts, structured));
  if (!found) return undefined;
  const { skill, blocks } = found;
  return { skill, pieces: [{ blocks, shape: { kind: 'json', value: skill } }], files: [], reasons: [] };
}

async function largeData(content: ContentBlock[], texts: string[], { over, signal }: Reading): Promise<Found> {
  const least = Math.min(over, SHORT_DATA);
  const textsAt = (indexes: number[]): string[] => indexes.map((index) => texts[index] as string);
  const textsOf = (files: EmbeddedFile[]): string[] => files.flatMap((file) => (file.isBlob ? [] : file.written));
  const embedded = filesIn(content).filter(({ isBlob, written }) => isBlob || written.length > least);
  const mayBeLong = lengthOf(texts.concat(textsOf(embedded))) > over;

  const { found, remark } = await dataAmong(mayBeLong ? texts : [], signal);
  const worthReading = embedded.filter(({ isBlob }) => isBlob || mayBeLong);
  const { read, reasons } = await readFiles(worthReading, over, signal);

  const long = found.flatMap((given) => {
    const length = lengthOf(textsAt(given.blocks));
    const piece = unwrappedTexts(given, length);
    return length > least && (!mustBeRead(piece.shape, length) || isHeldAt(length, piece.shape, over)) ? piece : [];
  });
  const isLong = long.reduce((sum, { blocks }) => sum + lengthOf(textsAt(blocks)) + 1, lengthOf(textsOf(read))) > over;
  // A model cannot read base64, so a file that comes as that is held whatever its size.
  const files = read.filter(({ isBlob }) => isBlob || isLong);
  const pieces: HeldPiece[] = isLong ? long : [];
  const isTaken = takenBy(pieces, texts.length);
  const others = [...texts.keys()].filter((index) => !isTaken[index]);
  const length = lengthOf(textsAt(others));
  const rest = length > over ? asText(textsAt(others).join('\n'), remark) : undefined;
  if (rest && isHeldAt(length, rest, over)) pieces.push({ blocks: others, shape: rest });
  return { pieces, files, reasons };
}

/** Whether a text of this length is mostly a diff or a document, which is of no use in parts. A log can be searched. */
function mustBeRead(shape: Shape, length: number): boolean {
  const texts = flatParts(shape).flatMap((part) => (part.kind === 'code' && !isLog(part) ? part.text : []));
  return lengthOf(texts) >= length / 2;
}

function isLog(shape: Shape): boolean {
  return shape.kind === 'code' && shape.language === 'log';
}

function isHeldAt(length: number, shape: Shape, over: number): boolean {
  return length > (mustBeRead(shape, length) ? Math.max(over, MAX_WHOLE_TEXT) : over);
}

/** JSON of this length that is mostly a few texts, as `{ diff }` is, counts as those texts. Other pieces stay as they are. */
function unwrappedTexts(piece: Piece, length: number): HeldPiece {
  const { texts, rest } = textsApart(piece.shape.kind === 'json' ? piece.shape.value : undefined);
  if (texts.length === 0 || lengthOf(texts.map(({ text }) => text)) < length / 2) return piece;
  if (Object.keys(rest).length === 0) return { ...piece, shape: asOne(texts) };
  // With the rest told at once, a question needs no `part` to find the text.
  const json = JSON.stringify(withoutFormSecrets(rest));
  if (json.length <= MAX_TOLD_REST) return { ...piece, shape: asOne(texts), told: `Beside the text: ${json}` };
  return { ...piece, shape: asOne([...texts, { kind: 'json', title: 'Beside the text', value: rest }]) };
}

/** `remark` says why a text that looks like data was not read as that. */
async function dataAmong(
  texts: string[],
  signal: AbortSignal,
): Promise<{ found: Piece[]; remark?: string | undefined }> {
  try {
    const pieces = await runInSlices(piecesOf(texts), signal);
    const remark = pieces.map(({ shape }) => remarkOf(shape)).find(Boolean);
    return { found: pieces.filter(({ shape }) => shape.kind !== 'code'), remark };
  } catch (cause) {
    return { found: [], remark: remarkOnFailure(cause) };
  }
}

/** The files that hold data or are too long to pass, and why the others do not, if they were meant to. */
async function readFiles(
  files: EmbeddedFile[],
  over: number,
  signal: AbortSignal,
): Promise<{ read: ReadFile[]; reasons: string[] }> {
  const [read, reasons]: [ReadFile[], string[]] = [[], []];
  for (const file of files) {
    const outcome = await readFile(file, signal, (text, cause) => asText(text, remarkOnFailure(cause))).catch(
      messageOf,
    );
    const isRead = typeof outcome !== 'string';
    if (isRead && (outcome.shape.kind !== 'code' || isHeldAt(outcome.shape.text.length, outcome.shape, over)))
      read.push(outcome);
    else if (isMeantAsData(file)) {
      const cause = isRead ? (remarkOf(outcome.shape) ?? 'It has no table or JSON.') : outcome;
      reasons.push(`The file "${oneLine(file.name, 100)}" was not read as data. ${oneLine(cause, REASON_LENGTH)}`);
    }
  }
  return { read, reasons };
}

/** A table that is past a limit can still be searched and paged as text. */
function asText(text: string, remark: string | undefined): Shape {
  const shape = textShape(text);
  return shape.language ? shape : { ...shape, remark };
}

function remarkOf(shape: Shape): string | undefined {
  return shape.kind === 'code' ? shape.remark : undefined;
}

function remarkOnFailure(cause: unknown): string {
  return `It is held as text, since it could not be read as data. ${oneLine(messageOf(cause), REASON_LENGTH)}`;
}

async function shapeOfStructured(structured: WrittenJson, { signal }: Reading): Promise<Shape> {
  const json = await runInSlices(structured.text());
  const value: unknown = /^[{[]/.test(json) ? json : JSON.parse(json);
  return runInSlices(shapeOf(value), signal).catch((cause: unknown) => asText(json, remarkOnFailure(cause)));
}

/** White space and escapes may make JSON several times as long as it need be. */
export function mayFit(json: Buffer, over: number): boolean {
  return json.length <= 6 * over;
}

/** For what only the structured content says. All of that content is in the original from `offset`. */
function remarkOn(more: Buffer, offset: number, over: number): string {
  const json = mayFit(more, over) ? JSON.stringify(withoutFormSecrets(parsed(more))) : undefined;
  if (json && json.length <= over) return `structuredContent: ${json}`;
  const size = json ? count(json.length, 'character') : count(more.length, 'byte');
  const place = `It is not drawn, and is in the original from offset ${offset}.`;
  return `structuredContent has ${size} that are not the same as the text. ${place}`;
}

/** A file's text is added to the texts of the original. Any other file is kept as its bytes. */
function placed({ uri, mimeType, text, bytes }: ReadFile, original: string[]): HeldFile {
  const label = { uri, ...(mimeType && { mimeType }) };
  if (text === undefined) return { ...label, bytes: bytes as Uint8Array };
  const start = lengthOf(original) + 1;
  original.push(text);
  return { ...label, start, end: start + text.length };
}

function isText(block: ContentBlock): block is TextBlock {
  return block?.type === 'text' && typeof block.text === 'string';
}

/** For each text block, 1 if one of the pieces has it. */
function takenBy(pieces: Piece[], texts: number): Uint8Array {
  const isTaken = new Uint8Array(texts);
  for (const { blocks } of pieces) for (const index of blocks) isTaken[index] = 1;
  return isTaken;
}

/** With a line break between each two, and -1 for none, so that the next would start one further on. */
function lengthOf(texts: string[]): number {
  return texts.reduce((sum, text) => sum + text.length + 1, -1);
}

function textBlock(text: string): TextBlock {
  return { type: 'text', text };
}
