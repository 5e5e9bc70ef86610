// Decides which parts of another server's result are held, and which go on to the model.
import type { ContentBlock } from '@modelcontextprotocol/server';
import { type Fields, isRecord } from '../base/intake.ts';
import type { Json } from '../base/json.ts';
import { count, messageOf, oneLine } from '../base/text.ts';
import { runInSlices, type Work } from '../base/work.ts';
import { type Piece, piecesOf, wordsBeside } from '../data/reader/blocks.ts';
import { readJson } from '../data/reader/read-json.ts';
import { type Shape, together } from '../data/reader/shape.ts';
import { dataIn, shapeOf, textShape } from '../data/reader/shape-of.ts';
import { writtenIn } from '../data/reader/written-in.ts';
import { withoutFormSecrets } from '../kinds/form/server/withhold.ts';
import type { HeldFile } from '../store/store.ts';
import { type EmbeddedFile, filesIn, isMeantAsData, type ReadFile, readFile } from './embedded-files.ts';
import { textOfBytes } from './json-cursor.ts';
import { checkRoom, WrittenJson } from './long-message.ts';
import { fieldsOf, RICH_KEY } from './message.ts';
import { isLongerThan, notSaidIn, type Said, unwrapped } from './restating.ts';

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
  /** A skill result with rich content. */
  skill: Fields;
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

export async function whatToHold(
  content: ContentBlock[],
  structured: WrittenJson | undefined,
  reading: Reading,
): Promise<Choice> {
  const { over, locale } = reading;
  const blocks = content.filter(
    (block): block is TextBlock => block?.type === 'text' && typeof block.text === 'string',
  );
  const texts = blocks.map(({ text }) => text);
  const printed = await runInSlices(skillIn(texts, structured));
  const { pieces, files, reasons } = printed
    ? { ...printed, files: [], reasons: [] }
    : await largeData(content, texts, reading);
  const notes = reasons.map(textBlock);
  const hasData = [...pieces, ...files].some(({ shape }) => shape.kind !== 'code');
  if (structured && !hasData && (await runInSlices(isLongerThan(over, structured, content.flatMap(saidBy))))) {
    const isRepeated = !(await runInSlices(notSaidIn(blocks.flatMap(saidBy), structured)));
    const shape = await shapeOfStructured(structured, reading);
    pieces.splice(0, Number(isRepeated), { blocks: isRepeated ? [...texts.keys()] : [], shape });
  }
  if (pieces.length + files.length === 0) return { notes };

  const taken = pieces.flatMap((piece) => piece.blocks).sort((one, other) => one - other);
  const gone = new Set<unknown>(files.map(({ block }) => block));
  for (const index of taken) gone.add(blocks[index]);
  const more = structured && (await runInSlices(onlyStructured(structured, content, gone)));
  const held = taken.map((index) => texts[index] as string);
  const heldFiles = files.map((file) => placed(file, held));
  const isDrawn = pieces.some((piece) => piece.blocks.length === 0);
  const told = more && !isDrawn ? [await runInSlices(remarkOn(more, lengthOf(held) + 1, over))] : [];
  if (more) held.push(await runInSlices(writtenText(structured.bytes)));
  const shapes = [...pieces, ...files].map(({ shape }) => shape);
  const holding = {
    skill: printed?.skill ?? { success: true, __rich__: writtenIn(flatly(shapes), locale) },
    original: held.join('\n'),
    files: heldFiles,
    kept: [...content.filter((block) => !gone.has(block)), ...told.map(textBlock), ...notes],
    caption: [wordsBeside(texts, pieces), ...told, ...reasons].filter(Boolean).join('\n'),
  };
  return { holding, notes };
}

function* skillIn(
  texts: string[],
  structured: WrittenJson | undefined,
): Work<{ skill: Fields; pieces: Piece[] } | undefined> {
  const isSkill = (value: unknown): value is Fields =>
    isRecord(value) && 'success' in value && (fieldsOf(value.context).__rich__ ?? value.__rich__) != null;
  const found = (skill: Fields, blocks: number[]): { skill: Fields; pieces: Piece[] } => ({
    skill,
    pieces: [{ blocks, shape: { kind: 'json', value: skill } }],
  });
  for (const [index, text] of texts.entries()) {
    const value = /^\s*\{/.test(text) && text.includes(RICH_KEY) && readJson(text);
    if (isSkill(value)) return found(value, [index]);
    if (index % 256 === 0) yield;
  }
  const value = structured?.bytes.includes(RICH_KEY) ? jsonIn(yield* writtenText(structured.bytes)) : undefined;
  const skill = ([value, unwrapped(value)] as unknown[]).find(isSkill);
  return skill && found(skill, []);
}

/** The text blocks and the files that are to be held, as they were read. */
async function largeData(
  content: ContentBlock[],
  texts: string[],
  reading: Reading,
): Promise<{ pieces: Piece[]; files: ReadFile[]; reasons: string[] }> {
  const { over, signal } = reading;
  const [least, longestWhole] = [Math.min(over, SHORT_DATA), Math.max(over, MAX_WHOLE_TEXT)];
  const embedded = filesIn(content).filter(({ isBlob, written }) => isBlob || written.length > least);
  const textsOf = (files: EmbeddedFile[]): string[] => files.flatMap((file) => (file.isBlob ? [] : file.written));
  const mayBeLong = lengthOf([...texts, ...textsOf(embedded)]) > over;

  let failure: unknown;
  const found = !mayBeLong
    ? []
    : await runInSlices(piecesOf(texts), signal).catch((cause: unknown) => {
        failure = cause;
        return [];
      });
  const worthReading = embedded.filter(({ isBlob }) => isBlob || mayBeLong);
  const { read, reasons } = await readFiles(worthReading, longestWhole, reading);

  const textsAt = (indexes: number[]): string[] => indexes.map((index) => texts[index] as string);
  const long = found.filter(({ blocks }) => lengthOf(textsAt(blocks)) > least);
  const taken = new Set(long.flatMap(({ blocks }) => blocks));
  const isLong = lengthOf([...textsAt([...taken]), ...textsOf(read)]) > over;
  // A model cannot read base64, so a file that comes as that is held whatever its size.
  const files = read.filter(({ isBlob }) => isBlob || isLong);
  const pieces = isLong ? long : [];
  const others = [...texts.keys()].filter((index) => !isLong || !taken.has(index));
  if (lengthOf(textsAt(others)) > longestWhole) {
    pieces.push({ blocks: others, shape: asText(textsAt(others).join('\n'), failure) });
  }
  return { pieces, files, reasons };
}

/** The files that hold data or are too long to pass, and why the others do not, if they were meant to. */
async function readFiles(
  files: EmbeddedFile[],
  longestWhole: number,
  { signal }: Reading,
): Promise<{ read: ReadFile[]; reasons: string[] }> {
  const [read, reasons]: [ReadFile[], string[]] = [[], []];
  for (const file of files) {
    const outcome = await readFile(file, signal, asText).catch(messageOf);
    const isRead = typeof outcome !== 'string';
    if (isRead && (outcome.shape.kind !== 'code' || outcome.shape.text.length > longestWhole)) read.push(outcome);
    else if (isMeantAsData(file)) {
      const cause = isRead ? ((outcome.shape as { remark?: string }).remark ?? 'It has no table or JSON.') : outcome;
      reasons.push(`The file "${oneLine(file.name, 100)}" was not read as data. ${oneLine(cause, REASON_LENGTH)}`);
    }
  }
  return { read, reasons };
}

/** A table that is past a limit can still be searched and paged as text. */
function asText(text: string, failure: unknown): Shape {
  const remark = `It is held as text, since reading it as data failed. ${oneLine(messageOf(failure), REASON_LENGTH)}`;
  return { ...textShape(text), ...(failure !== undefined && { remark }) };
}

async function shapeOfStructured({ bytes }: WrittenJson, { signal }: Reading): Promise<Shape> {
  const json = await runInSlices(writtenText(bytes));
  function* read(): Work<Shape> {
    const shape = /^[{[]/.test(json) ? yield* dataIn(json) : undefined;
    return shape && shape.kind !== 'code' ? shape : yield* shapeOf(jsonIn(json));
  }
  return runInSlices(read(), signal).catch((cause: unknown) => asText(json, cause));
}

/** What the structured content says that neither the held blocks do, nor all the text blocks together. */
function* onlyStructured(
  structured: WrittenJson,
  content: ContentBlock[],
  held: Set<unknown>,
): Work<Buffer | undefined> {
  const heldBlocks = content.filter((block) => held.has(block));
  const textBlocks = content.filter((block) => block?.type === 'text');
  const lists = [heldBlocks];
  for (const list of [textBlocks, content]) {
    const isNew = (known: ContentBlock[]): boolean =>
      known.length !== list.length || known.some((block, index) => block !== list[index]);
    if (lists.every(isNew)) lists.push(list);
  }
  let more: Buffer | undefined = structured.bytes;
  for (const list of lists) more &&= yield* notSaidIn(list.flatMap(saidBy), new WrittenJson(more, structured.strings));
  return more;
}

/** For what only the structured content says. All of that content is in the original from `offset`. */
function* remarkOn(more: Buffer, offset: number, over: number): Work<string> {
  const json = yield* writtenText(more);
  // White space and escapes may make JSON several times as long as it need be.
  const shortest = json.length > 6 * over ? json : JSON.stringify(withoutFormSecrets(jsonIn(json)));
  if (shortest.length <= over) return `structuredContent: ${shortest}`;
  const place = `It is not drawn, and is in the original from offset ${offset}.`;
  return `structuredContent has ${count(json.length, 'character')} that are not the same as the text. ${place}`;
}

/** A file's text is added to the texts of the original. Any other file is kept as its base64. */
function placed({ uri, mimeType, text, written }: ReadFile, original: string[]): HeldFile {
  const label = { uri, ...(mimeType && { mimeType }) };
  if (text === undefined) return { ...label, blob: written };
  const start = lengthOf(original) + 1;
  original.push(text);
  return { ...label, start, end: start + text.length };
}

/** Several shapes as one dashboard with no other inside it. */
function flatly(shapes: Shape[]): Shape {
  const partsOf = (shape: Shape, lead?: string): Shape[] => {
    const title = lead && !shape.title?.startsWith(lead) ? [lead, shape.title].filter(Boolean).join(' ') : shape.title;
    return shape.kind === 'dashboard'
      ? shape.components.flatMap((part) => partsOf(part, title))
      : [{ ...shape, title }];
  };
  const [first] = shapes as [Shape];
  if (shapes.length > 1) return together(shapes.flatMap((shape) => partsOf(shape))) as Shape;
  return first.kind === 'dashboard'
    ? { ...first, components: first.components.flatMap((part) => partsOf(part)) }
    : first;
}

function saidBy(block: ContentBlock): Said[] {
  const fields = fieldsOf(block);
  const { text, blob } = fieldsOf(fields.resource);
  const said = fields.text ?? fields.data ?? text ?? blob;
  return typeof said === 'string' ? [{ block, text: said }] : [];
}

function* writtenText(json: Buffer): Work<string> {
  checkRoom(json.length);
  return yield* textOfBytes(json);
}

function jsonIn(json: string): Json {
  return readJson(json) ?? JSON.parse(json);
}

/** With a line break between each two, and -1 for none, so that the next would start one further on. */
function lengthOf(texts: string[]): number {
  return texts.reduce((sum, text) => sum + text.length + 1, -1);
}

function textBlock(text: string): TextBlock {
  return { type: 'text', text };
}
