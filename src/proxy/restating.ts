// SDKs send most results twice, as text and as structured content. These tell a repeat from something new.
import { isDeepStrictEqual } from 'node:util';
import type { ContentBlock } from '@modelcontextprotocol/server';
import { isObject, type Json } from '../base/json.ts';
import { readJson } from '../data/reader/read-json.ts';

/** A string this long is a document or an image, and no cell of data. */
const LONG_STRING = 1_000;

/** Structured content had to be an object, so SDKs put any other value under one key. */
export function unwrapped(structured: Json | undefined): Json | undefined {
  const values = isObject(structured) ? Object.values(structured) : [];
  return values.length === 1 ? values[0] : structured;
}

/** What the structured content says that the texts do not: all of it, some of its keys, or nothing. */
export function notInTexts(structured: Json, texts: string[]): Json | undefined {
  if (texts.length === 0) return structured;
  const text = texts.join('\n');
  const value = readJson(text);
  const forms = [
    text,
    texts.map((each) => ({ type: 'text', text: each })),
    ...(value === undefined ? [] : [value, [value]]),
  ];
  const isSaid = (part: Json): boolean => forms.some((form) => isDeepStrictEqual(part, form)) || isListed(part, texts);
  if (isSaid(structured)) return undefined;
  if (!isObject(structured)) return structured;
  const others = Object.entries(structured).filter(([, part]) => !isSaid(part));
  return others.length > 0 ? Object.fromEntries(others) : undefined;
}

/** Python's SDK gives each item of a list a block of its own, and leaves out those that are None. */
function isListed(list: Json, texts: string[]): boolean {
  const items = Array.isArray(list) ? (list as unknown[]).flat(2).filter((item) => item !== null) : [];
  const isItem = (text: string, index: number): boolean =>
    String(items[index]) === text || isDeepStrictEqual([items[index]], readJson(`[${text}]`));
  return items.length === texts.length && texts.every(isItem);
}

/** The length of the structured content as JSON, without the documents and images that the content has too. */
export function lengthWithoutRepeats(structured: Json, content: ContentBlock[]): number {
  const inContent = new Set<unknown>();
  JSON.stringify(content, (_, value: unknown) =>
    typeof value === 'string' ? void (value.length > LONG_STRING && inContent.add(value)) : value,
  );
  const isRepeat = (value: unknown): boolean =>
    typeof value === 'string' && value.length > LONG_STRING && inContent.has(value);
  return JSON.stringify(structured, (_, value: unknown) => (isRepeat(value) ? '' : value)).length;
}
