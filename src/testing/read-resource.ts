// `readResource`, with which an author's test reads a resource as a host would.
import type { ReadResourceResult } from '@modelcontextprotocol/client';
import { toUint8Array } from 'js-base64';
import type { Vitrine } from '../server/vitrine.ts';
import { type TestOptions, withClient } from './client.ts';

export interface ResourceAnswer {
  /** Of all its text items. Empty for a blob. */
  text: string;
  /** Of its first blob. */
  bytes: Uint8Array | undefined;
  /** Of its first item. */
  mimeType: string | undefined;
  /** As the client got them. */
  contents: ReadResourceResult['contents'];
}

/** Reads a resource as a host would. Rejects with the client's error, which has the protocol's `code`. */
export async function readResource(
  vitrine: Vitrine,
  uri: string | URL,
  options: TestOptions = {},
): Promise<ResourceAnswer> {
  const { contents } = await withClient(vitrine, options, (client) => client.readResource({ uri: String(uri) }));
  const blob = contents.find((item) => 'blob' in item)?.blob;
  return {
    text: contents.flatMap((item) => ('text' in item ? item.text : [])).join('\n\n'),
    bytes: blob === undefined ? undefined : new Uint8Array(toUint8Array(blob)),
    mimeType: contents[0]?.mimeType,
    contents,
  };
}
