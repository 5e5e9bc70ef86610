// SDKs send most results twice, as text and as structured content. These tell a repeat from something new.
import { isDeepStrictEqual } from 'node:util';
import type { ContentBlock } from '@modelcontextprotocol/server';
import { isObject, type Json } from '../base/json.ts';
import { readJson } from '../data/shapes/read-json.ts';

/** A string this long is a document or an image, and no cell of data. */
const LONG_STRING = 1_000;

export type TextBlock = Extract<ContentBlock, { type: 'text' }>;

export function joined(blocks: TextBlock[]): string {
  return blocks.map(({ text }) => text).join('\n');
}

/** Structured content had to be an object, so SDKs put any other value under one key. */
export function unwrapped(structured: Json | undefined): Json | undefined {
  const values = isObject(structured) ? Object.values(structured) : [];
  return values.length === 1 ? values[0] : structured;
}

/** Whether the blocks say all that the structured content does. */
export function restates(structured: Json, blocks: TextBlock[]): boolean {
  if (blocks.length === 0) return false;
  const [inner, text] = [unwrapped(structured), joined(blocks)];
  if (inner === text || isDeepStrictEqual(inner, blocks)) return true;
  const value = readJson(text);
  if (value !== undefined)
    return [structured, inner].some((each) => isDeepStrictEqual(each, value) || isDeepStrictEqual(each, [value]));
  const items = Array.isArray(inner) ? (inner as unknown[]).flat(2).filter((item) => item !== null) : [];
  const isItem = ({ text: written }: TextBlock, index: number): boolean =>
    String(items[index]) === written || items[index] === Number(written);
  return items.length === blocks.length && blocks.every(isItem);
}

/** The length of the structured content as JSON, without the documents and images that the content has too. */
export function lengthBeyond(structured: Json, content: ContentBlock[]): number {
  const inContent = new Set<unknown>();
  JSON.stringify(content, (_, value: unknown) =>
    typeof value === 'string' ? void (value.length > LONG_STRING && inContent.add(value)) : value,
  );
  const isRepeat = (value: unknown): boolean =>
    typeof value === 'string' && value.length > LONG_STRING && inContent.has(value);
  return JSON.stringify(structured, (_, value: unknown) => (isRepeat(value) ? '' : value)).length;
}
