// Finds a skill result with rich content in another server's result, also in the forms that dcc-mcp-core gives it.
import type { ContentBlock } from '@modelcontextprotocol/server';
import { type Fields, isRecord } from '../base/intake.ts';
import type { Work } from '../base/work.ts';
import { wholeJsonIn } from '../data/reader/json/json-scanner.ts';
import type { WrittenJson } from './long-message.ts';
import { fieldsOf, RICH_KEY } from './message.ts';
import { unwrapped } from './restating.ts';

/** What dcc-mcp-core leaves where it has moved an image's bytes to a block. */
const MOVED_IMAGE = /^<omitted; see native\b/;

export interface FoundSkill {
  skill: Fields;
  /** The index of its text among `texts`, unless it is only in the structured content. */
  blocks: number[];
}

export function* skillIn(texts: string[], structured: WrittenJson | undefined): Work<FoundSkill | undefined> {
  for (const [index, text] of texts.entries()) {
    const skill = /^\s*\{/.test(text) && text.includes(RICH_KEY) && asSkill(yield* wholeJsonIn(text));
    if (skill) return { skill, blocks: [index] };
    if (index % 256 === 0) yield;
  }
  const value = structured?.bytes.includes(RICH_KEY) ? yield* wholeJsonIn(yield* structured.text()) : undefined;
  const skill = asSkill(value) ?? asSkill(unwrapped(value));
  return skill && { skill, blocks: [] };
}

/** A gateway wraps it as `{ slug, output }`. The wrapper's other keys become keys of the skill, so the model keeps them. */
function asSkill(value: unknown): Fields | undefined {
  const { output, ...wrapper } = fieldsOf(value);
  return [value, { ...wrapper, ...fieldsOf(output) }].find(
    (each): each is Fields => isRecord(each) && 'success' in each && richOf(each) != null,
  );
}

function richOf(skill: Fields): unknown {
  return fieldsOf(skill.context)[RICH_KEY] ?? skill[RICH_KEY];
}

/**
 * If the skill's image was moved to a block, this puts its bytes back and gives true. The blocks are in the order in which
 * the result mentions its images.
 */
export function restoreImage(skill: Fields, content: ContentBlock[]): boolean {
  const image = fieldsOf(richOf(skill));
  if (image.kind !== 'image' || !isMoved(image)) return false;
  const block = content.filter((each) => each?.type === 'image')[movedImagesIn(skill).indexOf(image)];
  if (!block) return false;
  // The block stays in the result, so the model needs no second copy.
  Object.assign(image, { data: block.data, mime: block.mimeType, showModel: false });
  return true;
}

function isMoved({ data }: Fields): boolean {
  return typeof data === 'string' && MOVED_IMAGE.test(data);
}

function movedImagesIn(value: unknown): Fields[] {
  if (typeof value !== 'object' || value === null) return [];
  return isMoved(value as Fields) ? [value as Fields] : Object.values(value).flatMap(movedImagesIn);
}
