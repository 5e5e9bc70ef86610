// Decides which parts of another server's result are held, and which go on to the model.
import type { ContentBlock } from '@modelcontextprotocol/server';
import { type Fields, isRecord } from '../base/intake.ts';
import type { Json } from '../base/json.ts';
import { count } from '../base/text.ts';
import { runNow } from '../base/work.ts';
import { type Piece, piecesOf, wordsBeside } from '../data/reader/blocks.ts';
import { readJson } from '../data/reader/read-json.ts';
import { together } from '../data/reader/shape.ts';
import { shapeOf, textShape } from '../data/reader/shape-of.ts';
import { withoutFormSecrets } from '../kinds/form/server/withhold.ts';
import { fieldsOf, RICH_KEY } from './message.ts';
import { lengthWithoutRepeats, notInTexts, unwrapped } from './restating.ts';

/** Text that is no data may be a file that the model has to edit, so it passes whole up to this length. */
const MAX_WHOLE_TEXT = 100_000;
/** Data this short costs the model less than its summary would, even beside other data. */
const SHORT_DATA = 1_000;

type TextBlock = Extract<ContentBlock, { type: 'text' }>;

export interface Holding {
  /** A skill result with rich content. */
  skill: Fields;
  /** All that is taken out of the result, as it was written. */
  original: string;
  kept: ContentBlock[];
  /** What `kept` says, for the person. */
  caption: string;
}

/** Nothing if the result is to pass as it is. `json` is its structured content. */
export function whatToHold(content: ContentBlock[], json: string | undefined, over: number): Holding | undefined {
  const blocks = content.filter(
    (block): block is TextBlock => block?.type === 'text' && typeof block.text === 'string',
  );
  const texts = blocks.map(({ text }) => text);
  const structured: Json | undefined = json && (readJson(json) ?? JSON.parse(json));
  const printed = skillIn(texts, structured);
  const pieces = printed?.pieces ?? largePieces(texts, over);
  if (
    structured !== undefined &&
    pieces.every(({ shape }) => shape.kind === 'code') &&
    lengthWithoutRepeats(structured, content) > over
  ) {
    const isRepeated = notInTexts(structured, texts) === undefined;
    pieces.splice(0, Number(isRepeated), {
      blocks: isRepeated ? [...texts.keys()] : [],
      shape: runNow(shapeOf(structured)),
    });
  }
  if (pieces.length === 0) return undefined;

  const taken = pieces.flatMap((piece) => piece.blocks).sort((one, other) => one - other);
  const held = taken.map((index) => texts[index] as string);
  const unheld = structured === undefined ? undefined : notInTexts(structured, held);
  const more = unheld !== undefined && held.length < texts.length ? notInTexts(unheld, texts) : unheld;
  const isDrawn = pieces.some((piece) => piece.blocks.length === 0);
  const told = more === undefined || isDrawn ? [] : [remarkOn(JSON.stringify(withoutFormSecrets(more)), held, over)];
  const gone = new Set<unknown>(taken.map((index) => blocks[index]));
  return {
    skill: printed?.skill ?? { success: true, __rich__: together(pieces.map(({ shape }) => shape)) },
    original: [...held, ...(more === undefined ? [] : [json])].join('\n'),
    kept: [...content.filter((block) => !gone.has(block)), ...told.map((text): TextBlock => ({ type: 'text', text }))],
    caption: [wordsBeside(texts, pieces), ...told].filter(Boolean).join('\n'),
  };
}

/** For what only the structured content says. */
function remarkOn(more: string, held: string[], over: number): string {
  if (more.length <= over) return `structuredContent: ${more}`;
  const place = `It is not drawn, and is in the original from offset ${held.join('\n').length + 1}.`;
  return `structuredContent has ${count(more.length, 'character')} that are not the same as the text. ${place}`;
}

function skillIn(texts: string[], structured: Json | undefined): { skill: Fields; pieces: Piece[] } | undefined {
  const isSkill = (value: unknown): value is Fields =>
    isRecord(value) && 'success' in value && (fieldsOf(value.context).__rich__ ?? value.__rich__) != null;
  const values = [...texts.map((text) => text.includes(RICH_KEY) && readJson(text)), structured, unwrapped(structured)];
  const index = values.findIndex(isSkill);
  const value = values[index];
  if (!isSkill(value)) return undefined;
  return { skill: value, pieces: [{ blocks: index < texts.length ? [index] : [], shape: { kind: 'json', value } }] };
}

function largePieces(texts: string[], over: number): Piece[] {
  const lengthOf = (blocks: number[]): number =>
    blocks.reduce((sum, index) => sum + (texts[index] as string).length + 1, -1);
  const long = runNow(piecesOf(texts)).filter(({ blocks }) => lengthOf(blocks) > Math.min(over, SHORT_DATA));
  const taken = new Set(long.flatMap(({ blocks }) => blocks));
  const data = lengthOf([...taken]) > over ? long : [];
  const others = [...texts.keys()].filter((index) => data.length === 0 || !taken.has(index));
  if (lengthOf(others) <= Math.max(over, MAX_WHOLE_TEXT)) return data;
  return [...data, { blocks: others, shape: textShape(others.map((index) => texts[index]).join('\n')) }];
}
