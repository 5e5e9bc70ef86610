// Decides which parts of another server's result are held, and which go on to the model.
import type { ContentBlock } from '@modelcontextprotocol/server';
import { type Fields, isRecord } from '../base/intake.ts';
import { count, cutPoint, messageOf, oneLine } from '../base/text.ts';
import { runInSlices, type Work } from '../base/work.ts';
import { type Piece, piecesOf, withRestHeeded, wordsBeside } from '../data/reader/blocks.ts';
import { wholeJsonIn } from '../data/reader/json/json-scanner.ts';
import { asOne, type Shape, writtenIn } from '../data/reader/shape.ts';
import { shapeOf, textShape } from '../data/reader/shape-of.ts';
import { withoutFormSecrets } from '../kinds/form/server/withhold.ts';
import type { HeldFile } from '../store/records.ts';
import { type EmbeddedFile, filesIn, isMeantAsData, type ReadFile, readFile } from './embedded-files.ts';
import { WrittenJson } from './long-message.ts';
import { fieldsOf, RICH_KEY } from './message.ts';
import { isLongerThan, notSaidIn, parsed, shortMembersOf, unwrapped } from './restating.ts';

/** Text that is no data may be a file that the model has to edit, so it passes whole up to this length. */
const MAX_WHOLE_TEXT = 100_000;
/** Data this short costs the model less than its summary would, even beside other data. */
const SHORT_DATA = 1_000;
const REASON_LENGTH = 300;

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

/** The parts of a result that are to be held, as they were read. */
interface Found {
  /** Of its text blocks. */
  pieces: Piece[];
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
  const found = (await runInSlices(skillIn(texts, structured))) ?? (await largeData(content, texts, reading));
  const { pieces, files, reasons } = found;
  const hasData = [...pieces, ...files].some(({ shape }) => shape.kind !== 'code');
  if (structured && !hasData && (await runInSlices(isLongerThan(reading.over, structured, content)))) {
    const isRepeated = !(await runInSlices(notSaidIn(content.filter(isText), structured)));
    const shape = await shapeOfStructured(structured, reading);
    pieces.splice(0, Number(isRepeated), { blocks: isRepeated ? [...texts.keys()] : [], shape });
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
  const told = more && !isDrawn ? [remarkOn(more, lengthOf(original) + 1, over)] : [];
  if (more && structured) original.push(yield* structured.text());
  yield;
  const read = [...pieces, ...files].map(({ shape }) => shape);
  const shapes = yield* withRestHeeded(read, texts, pieces, more && !isDrawn ? yield* shortMembersOf(more) : undefined);
  return {
    skill: skill ?? { success: true, __rich__: writtenIn(asOne(shapes), locale) },
    isToolsOwn: skill !== undefined,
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

function* skillIn(texts: string[], structured: WrittenJson | undefined): Work<Found | undefined> {
  const isSkill = (value: unknown): value is Fields =>
    isRecord(value) && 'success' in value && (fieldsOf(value.context).__rich__ ?? value.__rich__) != null;
  const found = (skill: Fields, blocks: number[]): Found => ({
    skill,
    pieces: [{ blocks, shape: { kind: 'json', value: skill } }],
    files: [],
    reasons: [],
  });
  for (const [index, text] of texts.entries()) {
    const value = /^\s*\{/.test(text) && text.includes(RICH_KEY) && (yield* wholeJsonIn(text));
    if (isSkill(value)) return found(value, [index]);
    if (index % 256 === 0) yield;
  }
  const value = structured?.bytes.includes(RICH_KEY) ? yield* wholeJsonIn(yield* structured.text()) : undefined;
  const skill = ([value, unwrapped(value)] as unknown[]).find(isSkill);
  return skill && found(skill, []);
}

async function largeData(content: ContentBlock[], texts: string[], { over, signal }: Reading): Promise<Found> {
  const [least, longestWhole] = [Math.min(over, SHORT_DATA), Math.max(over, MAX_WHOLE_TEXT)];
  const textsAt = (indexes: number[]): string[] => indexes.map((index) => texts[index] as string);
  const textsOf = (files: EmbeddedFile[]): string[] => files.flatMap((file) => (file.isBlob ? [] : file.written));
  const embedded = filesIn(content).filter(({ isBlob, written }) => isBlob || written.length > least);
  const mayBeLong = lengthOf(texts.concat(textsOf(embedded))) > over;

  const { found, remark } = await dataAmong(mayBeLong ? texts : [], signal);
  const worthReading = embedded.filter(({ isBlob }) => isBlob || mayBeLong);
  const { read, reasons } = await readFiles(worthReading, longestWhole, signal);

  const long = found.filter(({ blocks }) => lengthOf(textsAt(blocks)) > least);
  const isLong = long.reduce((sum, { blocks }) => sum + lengthOf(textsAt(blocks)) + 1, lengthOf(textsOf(read))) > over;
  // A model cannot read base64, so a file that comes as that is held whatever its size.
  const files = read.filter(({ isBlob }) => isBlob || isLong);
  const pieces = isLong ? long : [];
  const isTaken = takenBy(pieces, texts.length);
  const others = [...texts.keys()].filter((index) => !isTaken[index]);
  if (lengthOf(textsAt(others)) > longestWhole) {
    pieces.push({ blocks: others, shape: asText(textsAt(others).join('\n'), remark) });
  }
  return { pieces, files, reasons };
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
  longestWhole: number,
  signal: AbortSignal,
): Promise<{ read: ReadFile[]; reasons: string[] }> {
  const [read, reasons]: [ReadFile[], string[]] = [[], []];
  for (const file of files) {
    const outcome = await readFile(file, signal, (text, cause) => asText(text, remarkOnFailure(cause))).catch(
      messageOf,
    );
    const isRead = typeof outcome !== 'string';
    if (isRead && (outcome.shape.kind !== 'code' || outcome.shape.text.length > longestWhole)) read.push(outcome);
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

/** For what only the structured content says. All of that content is in the original from `offset`. */
function remarkOn(more: Buffer, offset: number, over: number): string {
  // White space and escapes may make JSON several times as long as it need be.
  const mayFit = more.length <= 6 * over;
  const json = mayFit ? JSON.stringify(withoutFormSecrets(parsed(more))) : undefined;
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
