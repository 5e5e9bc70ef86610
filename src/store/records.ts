// What a handle can stand for. Each record has a `type`, and never changes once it is made.
import { randomHex, sha256Hex } from '../base/hashes.ts';
import type { JsonObject } from '../base/json.ts';
import type { AnyContent, HeldStatement } from '../content/kind.ts';
import type { Zones } from '../data/column-info.ts';

/** What every record has, whatever its type. */
export interface Envelope {
  /** Who may read it; `null` for anyone who has the handle. */
  owner: string | null;
  /** Milliseconds since the epoch. A store may drop the record after this, or sooner for space. */
  expiresAt: number;
  /** The record's own handle, if it came of a view's refresh. */
  refreshedAs?: string;
}

/** What a view needs to know of a tool's call, besides the content that it draws. */
export interface CallFacts {
  /** When the tool began, in milliseconds since the epoch. */
  madeAt?: number;
  /** For content that follows a URI: the last update from each node that was known by then. */
  heard?: Record<string, number>;
  message?: string;
  error?: string;
  /** By the path of its part, what stands for the rows of each table that stays in a database. */
  statements?: Record<string, HeldStatement>;
}

/** The rich content that a tool gave. */
export interface ResultRecord extends Envelope, CallFacts, Zones {
  type: 'result';
  content: AnyContent;
  /** All that the model was to be told besides the summary, kept only when that was cut short. */
  details?: string;
  /** By name. The proxy keeps another server's text as `original`, and its embedded files as `file.0` and so on. */
  files?: Record<string, HeldFile>;
}

/** The text of a tool that gave no rich content, and more text than the model is sent. */
export interface TextRecord extends Envelope, CallFacts, Zones {
  type: 'text';
  text: string;
  /** The start of the text as Markdown, for the person. */
  content: AnyContent;
}

/** The rows that a person has selected: their numbers, as in `3-20,45`, or in a database a filter on their keys. */
export interface SelectionRecord extends Envelope {
  type: 'selection';
  content: { rows: string } | { filter: JsonObject };
}

/** A file that belongs to no result. */
export interface FileRecord extends Envelope {
  type: 'file';
  content: WholeFile;
}

export type HeldRecord = ResultRecord | TextRecord | SelectionRecord | FileRecord;

/** A record that a view can draw. */
export type DrawnRecord = ResultRecord | TextRecord;

export function isDrawn(record: HeldRecord): record is DrawnRecord {
  return record.type === 'result' || record.type === 'text';
}

type FileLabel = { uri?: string; mimeType?: string };

export type WholeFile = FileLabel & ({ text: string } | { bytes: Uint8Array });

/** A file of a result. One with `start` and `end` is that stretch of the result's original, so its text is held once. */
export type HeldFile = WholeFile | (FileLabel & { start: number; end: number });

export const ORIGINAL = 'original';

/** The name is untrusted. */
export function fileNamed(record: DrawnRecord, name: string): WholeFile | undefined {
  const files = record.type === 'result' ? record.files : undefined;
  const file = files && Object.hasOwn(files, name) ? files[name] : undefined;
  if (!file || !('start' in file)) return file;
  const { start, end, ...label } = file;
  return { ...label, text: originalOf(record).slice(start, end) };
}

/** The text of another server's result, which the proxy held in its place. It is empty if there was none. */
export function originalOf(record: DrawnRecord): string {
  const file = fileNamed(record, ORIGINAL);
  return file && 'text' in file ? file.text : '';
}

/** The `files` of a result that the proxy has read from this text and these embedded files. */
export function proxiedFiles(original: string | undefined, embedded: HeldFile[]): Pick<ResultRecord, 'files'> {
  const named = embedded.map((file, index): [string, HeldFile] => [`file.${index}`, file]);
  if (original) named.unshift([ORIGINAL, { text: original }]);
  return named.length > 0 ? { files: Object.fromEntries(named) } : {};
}

// A view may refresh without end, so each of its records takes the place of the last. Their handles start with the
// same digits, from which any node can work out that place.
const VIEW_DIGITS = 24;
const PLACE_SUFFIX = '00000000';

/** The owner is in the hash, so that nobody can write to another's place. */
export async function handleForRefresh(owner: string | null, view: string): Promise<string> {
  const hash = await sha256Hex(JSON.stringify([owner, view]));
  return hash.slice(0, VIEW_DIGITS) + randomHex(4);
}

/** The handle under which a store keeps the latest record of the same view. */
export function placeOf(handle: string): string {
  return handle.slice(0, VIEW_DIGITS) + PLACE_SUFFIX;
}

/** Whether the handle is of an earlier refresh of the same view, which this record stands in for. */
export function isLaterThan({ refreshedAs }: Envelope, handle: string): boolean {
  return refreshedAs !== undefined && refreshedAs !== handle;
}
