// Decides which parts of another server's result are held, and which go on to the model.
import type { ContentBlock } from '@modelcontextprotocol/server';
import { type Fields, isRecord } from '../base/intake.ts';
import type { Json } from '../base/json.ts';
import { readJson } from '../data/shapes/read-json.ts';
import type { Shape } from '../data/shapes/shape.ts';
import { dataIn, shapeOf, textShape } from '../data/shapes/shape-of.ts';
import { dictOf } from '../rich-content/auto.ts';
import { fieldsOf, RICH_KEY } from './message.ts';
import { joined, lengthBeyond, restates, type TextBlock, unwrapped } from './restating.ts';

/** Text that is no data may be a file that the model has to edit, so it passes whole up to this length. */
const MAX_WHOLE_TEXT = 100_000;

export interface Holding {
  /** A skill result with rich content. */
  skill: Fields;
  /** All that is taken out of the result, as it was written. */
  original: string;
  kept: ContentBlock[];
}

/** Blocks that are drawn as one. It has none if it is the structured content alone. */
interface Piece {
  blocks: TextBlock[];
  shape: Shape;
}

/** Nothing if the result is to pass as it is. */
export function whatToHold(content: ContentBlock[], structured: Json | undefined, over: number): Holding | undefined {
  const texts = content.filter((block): block is TextBlock => block?.type === 'text' && typeof block.text === 'string');
  const printed = skillIn(texts, structured);
  const pieces = printed ? [] : piecesIn(texts, over);
  const hasData = printed || pieces.some(({ shape }) => shape.kind !== 'code');
  if (!hasData && structured !== undefined && lengthBeyond(structured, content) > over) {
    if (restates(structured, texts)) pieces.splice(0, 1, { blocks: texts, shape: shapeOf(structured) });
    else pieces.push({ blocks: [], shape: shapeOf(structured) });
  }
  if (!printed && pieces.length === 0) return undefined;

  const taken = new Set<ContentBlock>(printed?.blocks ?? pieces.flatMap(({ blocks }) => blocks));
  const held = texts.filter((block) => taken.has(block));
  const more = structured === undefined || restates(structured, held) ? [] : [JSON.stringify(structured)];
  // What only the structured content says is told if it is short, and else can be read.
  const told = held.length > 0 ? more.filter((json) => json.length <= over) : [];
  const components = pieces.map(({ shape }) => dictOf(shape));
  const rich = components.length === 1 ? components[0] : { kind: 'dashboard', components, columns: 1 };
  return {
    skill: printed?.skill ?? { success: true, __rich__: rich },
    original: [...held.map(({ text }) => text), ...more].join('\n'),
    kept: [
      ...content.filter((block) => !taken.has(block)),
      ...told.map((json): TextBlock => ({ type: 'text', text: `structuredContent: ${json}` })),
    ],
  };
}

function skillIn(texts: TextBlock[], structured: Json | undefined): { skill: Fields; blocks: TextBlock[] } | undefined {
  const isSkill = (value: unknown): value is Fields =>
    isRecord(value) && 'success' in value && (fieldsOf(value.context).__rich__ ?? value.__rich__) != null;
  for (const block of texts) {
    const skill = block.text.includes(RICH_KEY) && readJson(block.text);
    if (isSkill(skill)) return { skill, blocks: [block] };
  }
  const skill = [structured, unwrapped(structured)].find(isSkill);
  return isSkill(skill) ? { skill, blocks: [] } : undefined;
}

function piecesIn(texts: TextBlock[], over: number): Piece[] {
  const asData = (blocks: TextBlock[]): Piece[] => {
    const text = joined(blocks);
    const shape = text.length > over && dataIn(text);
    return shape ? [{ blocks, shape }] : [];
  };
  const outside = (pieces: Piece[]): TextBlock[] => {
    const taken = new Set(pieces.flatMap(({ blocks }) => blocks));
    return texts.filter((block) => !taken.has(block));
  };
  // Python's SDK gives each record of a list a block of its own.
  const objects = texts.filter(({ text }) => text.startsWith('{'));
  const list = objects.length > 1 ? asData(objects) : [];
  const data = [...list, ...outside(list).flatMap((block) => asData([block]))];
  const others = outside(data);
  const text = joined(others);
  return text.length > Math.max(over, MAX_WHOLE_TEXT) ? [...data, { blocks: others, shape: textShape(text) }] : data;
}
