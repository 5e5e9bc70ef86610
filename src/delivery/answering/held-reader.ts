// Opens a held result for the model's two tools, and as a resource. Requests are untrusted.

import type { ServerContext } from '@modelcontextprotocol/server';
import { toBase64 } from '../../base/bytes.ts';
import type { Fields } from '../../base/intake.ts';
import { messageOf } from '../../base/text.ts';
import { mimeOf } from '../../kinds/image/server/format.ts';
import { findHandle } from '../../protocol/view-protocol.ts';
import { type Content, raw, text } from '../../resources/contents.ts';
import type { TemplateReadRequest } from '../../resources/definition.ts';
import { NotFoundError } from '../../resources/errors.ts';
import type { RichDict } from '../../rich-content/dict.ts';
import { type HeldResults, ResultGoneError, WrongHandleError } from '../../store/held-results.ts';
import { inOwnersTurn, type OpenResult } from '../../store/open-record.ts';
import { fileNamed, ORIGINAL } from '../../store/records.ts';
import { InvalidVarsError } from '../../template/vars.ts';
import { withSelection } from './held-rows.ts';
import { laterResultNotes } from './later-result.ts';
import { readResult } from './read-result.ts';
import { showResult } from './show-result.ts';

export async function readForModel(held: HeldResults, given: Fields, ctx: ServerContext): Promise<string> {
  const [result, notes] = await open(held, given, ctx);
  const { handle: _handle, ...request } = await withSelection(held, given, ctx);
  const page = await inOwnersTurn(result, ctx.mcpReq.signal, (signal) => readResult(result, request, signal));
  return [page, ...notes].join('\n');
}

export async function showForModel(held: HeldResults, given: Fields, ctx: ServerContext): Promise<object> {
  const [result, notes] = await open(held, given, ctx);
  const request = await withSelection(held, given, ctx);
  return inOwnersTurn(result, ctx.mcpReq.signal, (signal) => showResult(result, request, notes, signal));
}

async function open(held: HeldResults, request: Fields, ctx: ServerContext): Promise<[OpenResult, string[]]> {
  if (typeof request.handle !== 'string') throw new TypeError("handle is missing. It is in the result's last line.");
  const handle = findHandle(request.handle) ?? request.handle;
  const result = await held.open(handle, ctx);
  return [result, laterResultNotes(result, handle, request)];
}

/** An image or a file is its bytes. Anything else is a page of what the model's tool would give. */
export async function readAsResource(held: HeldResults, { uri, vars, ctx }: TemplateReadRequest): Promise<Content> {
  const result = await held.open(vars.get('handle'), ctx).catch((error: unknown) => {
    if (error instanceof WrongHandleError) throw new InvalidVarsError(error.message);
    throw error instanceof ResultGoneError ? new NotFoundError(error.message) : error;
  });
  const [offset, limit] = ['offset', 'limit'].map((name) => (vars.has(name) ? vars.int(name) : undefined));
  const part = vars.get('part');
  // The original is read in pages, as the model reads it.
  const file = part === ORIGINAL ? undefined : fileNamed(result.record, part);
  if (file) {
    const body = 'text' in file ? { text: file.text } : { blob: toBase64(file.bytes) };
    return raw({ uri, mimeType: file.mimeType, ...body });
  }
  try {
    const dict = part === 'context' || part === ORIGINAL ? undefined : (result.root.at(part).content as RichDict);
    if (dict?.kind === 'image') return raw({ uri, mimeType: mimeOf(dict), blob: dict.data });
    const request = { part, offset, limit: limit ?? 100, search: vars.lookup('search') };
    const page = await inOwnersTurn(result, ctx.mcpReq.signal, (signal) => readResult(result, request, signal));
    return text([page, ...laterResultNotes(result, vars.get('handle'), request)].join('\n'));
  } catch (error) {
    throw new InvalidVarsError(messageOf(error));
  }
}
