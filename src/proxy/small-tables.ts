// A result that passes whole is held as well if it has a table, so that the model can plot or join that by its handle.
import { CLIENT_INFO_META_KEY, type ContentBlock } from '@modelcontextprotocol/server';
import type { Fields } from '../base/intake.ts';
import { isObject } from '../base/json.ts';
import { runInSlices } from '../base/work.ts';
import { asOne, type Shape, writtenIn } from '../data/reader/shape.ts';
import { drawnIn, smallResult } from '../data/reader/small-result.ts';
import { heldTooText } from '../delivery/sending/model-text.ts';
import { HELD_TOO_KEY } from '../protocol/result-text.ts';
import type { WrittenJson } from './long-message.ts';
import { envelopeOf, fieldsOf, type Request, withBlocks } from './message.ts';
import { parsed } from './restating.ts';
import { mayFit, type Reading } from './what-to-hold.ts';

/** The hosts that are reported to show their model structured content in place of the text. */
const SHOWS_STRUCTURED = /^(claude-code|cursor|visual.studio.code|code - oss|vscode)/i;

export interface SmallTables {
  shape: Shape;
  /** What the rest of the text says. */
  words: string;
  /** The result as it passes, with the handle added. */
  withHandle(result: Fields, handle: string, host: string): Fields;
}

export async function smallTablesIn(
  content: ContentBlock[],
  structured: WrittenJson | undefined,
  { over, locale }: Omit<Reading, 'signal'>,
): Promise<SmallTables | undefined> {
  const isReadable = structured !== undefined && mayFit(structured.bytes, over);
  const small = smallResult(content, isReadable ? parsed(structured.bytes) : undefined);
  const { parts, words } = await runInSlices(drawnIn(small));
  const rowCounts = parts.flatMap((part) => (part.kind === 'table' ? part.rows.cells.length : []));
  if (rowCounts.length === 0) return undefined;

  const withHandle = (result: Fields, handle: string, host: string): Fields => {
    const line = heldTooText(handle, rowCounts, parts.length);
    // Some hosts show the model structured content only if there is no text, and now there is some.
    const repeated = small.texts.length + small.files.length === 0 ? [String(structured?.bytes)] : [];
    const blocks = [...repeated, line].map((text) => ({ type: 'text', text }));
    const shown = SHOWS_STRUCTURED.test(host) && structured?.toJSON();
    const told = isObject(shown) && { structuredContent: { ...shown, [HELD_TOO_KEY]: line } };
    return { ...withBlocks(result, blocks), ...told };
  };
  return { shape: writtenIn(asOne(parts), locale), words, withHandle };
}

export function hostName(call: Request, handshake: Request | undefined): string {
  return String(fieldsOf(envelopeOf(call)?.[CLIENT_INFO_META_KEY] ?? handshake?.params?.clientInfo).name);
}
