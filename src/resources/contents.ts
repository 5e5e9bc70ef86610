// What a `read` function gives (`text`, `blob`, `json` and `raw`), and how that becomes the protocol's contents.
import type { ReadResourceResult } from '@modelcontextprotocol/server';
import { asBytes, toBase64 } from '../base/bytes.ts';
import { describe, Intake, isRecord } from '../base/intake.ts';
import { checkValue, STRING } from '../base/options.ts';
import { NoContentError } from './errors.ts';

export const MIME_TEXT = 'text/plain';
export const MIME_BLOB = 'application/octet-stream';
export const MIME_JSON = 'application/json';

export type WireContents = ReadResourceResult['contents'];

type Meta = Record<string, unknown>;

/** What a `read` function gives. Make one with `text`, `blob`, `json` or `raw`. */
export type Content =
  | { readonly type: 'text'; readonly text: string; readonly mime?: string | undefined; readonly meta?: Meta }
  | { readonly type: 'blob'; readonly bytes: Uint8Array; readonly mime?: string | undefined; readonly meta?: Meta }
  | { readonly type: 'raw'; readonly contents: ReadResourceResult['contents'] };

/** Its MIME type is `mime`, else the resource's, else `MIME_TEXT`. */
export function text(text: string, mime?: string): Content {
  if (typeof text !== 'string') throw new TypeError(`text() takes a string, not ${describe(text)}.`);
  return { type: 'text', text, mime: checkMime(mime) };
}

/** Its MIME type is `mime`, else the resource's, else `MIME_BLOB`. */
export function blob(bytes: Uint8Array | ArrayBuffer, mime?: string): Content {
  return { type: 'blob', bytes: asBytes(bytes, 'blob()'), mime: checkMime(mime) };
}

function checkMime(mime: string | undefined): string | undefined {
  return mime == null ? undefined : checkValue('The MIME type', mime, STRING);
}

/** Text of type `MIME_JSON`. Values that JSON lacks follow the same rules as in rich content. */
export function json(value: unknown): Content {
  if (value === undefined) throw new TypeError('json() takes a value, not undefined.');
  return { type: 'text', text: JSON.stringify(new Intake('JSON content').json(value)), mime: MIME_JSON };
}

/** Protocol contents, sent exactly as given. */
export function raw(contents: ReadResourceResult['contents'] | ReadResourceResult['contents'][number]): Content {
  return { type: 'raw', contents: Array.isArray(contents) ? contents : contents == null ? [] : [contents] };
}

export function toWireContents(content: Content | null | undefined, uri: string, mime?: string): WireContents {
  if (content == null) throw new NoContentError();
  switch (content.type) {
    case 'text':
      return [
        {
          uri,
          mimeType: content.mime ?? mime ?? MIME_TEXT,
          text: content.text,
          ...(content.meta && { _meta: content.meta }),
        },
      ];
    case 'blob':
      return [
        {
          uri,
          mimeType: content.mime ?? mime ?? MIME_BLOB,
          blob: toBase64(content.bytes),
          ...(content.meta && { _meta: content.meta }),
        },
      ];
    case 'raw':
      return checkRaw(content.contents);
    default:
      throw new TypeError(`read gave ${describe(content)}. Wrap it in text(), blob(), json() or raw().`);
  }
}

/** The SDK sends results unchecked, and the client's own error would not name the cause. */
function checkRaw(contents: WireContents): WireContents {
  if (contents.length === 0) throw new NoContentError();
  const faulty = contents.findIndex(
    (item: unknown) =>
      !isRecord(item) ||
      typeof item.uri !== 'string' ||
      (typeof item.text !== 'string' && typeof item.blob !== 'string'),
  );
  if (faulty >= 0) throw new TypeError(`Item ${faulty} of raw() needs a uri, and a text or blob string.`);
  return contents;
}
