// What a view can ask of the host. Each rejects with a message fit to show the person.
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { JsonObject } from '../base/json.ts';
import { messageOf } from '../base/text.ts';
import { app } from './app.ts';
import { callServerTool, isTimeout } from './own-calls.ts';

/** Long enough for the person to approve the call and for real work; progress extends it. */
const TOOL_TIMEOUT_MS = 300_000;
/** A host that did not offer calls may never answer one. */
const UNDECLARED_TOOL_TIMEOUT_MS = 30_000;
const UNDECLARED_MESSAGE_TIMEOUT_MS = 5_000;

/** Calls one of the author's tools. A result with `isError` resolves. */
export async function callTool(
  name: string,
  args: JsonObject | undefined,
  _meta?: JsonObject,
): Promise<CallToolResult> {
  const declared = Boolean(app.getHostCapabilities()?.serverTools);
  const timeout = declared ? TOOL_TIMEOUT_MS : UNDECLARED_TOOL_TIMEOUT_MS;
  try {
    return await callServerTool({ name, arguments: args ?? {}, ...(_meta && { _meta }) }, timeout);
  } catch (error) {
    const lead = declared ? `The call to ${name} failed` : `This host may not let views call tools such as ${name}`;
    throw new Error(`${lead}: ${messageOf(error)}${isTimeout(error) ? '. It may have run all the same.' : ''}`);
  }
}

/** Some hosts take messages without saying so, so it is tried on all. */
export function sendMessage(text: string): Promise<void> {
  const options = app.getHostCapabilities()?.message ? {} : { timeout: UNDECLARED_MESSAGE_TIMEOUT_MS };
  return granted('send the message', app.sendMessage({ role: 'user', content: [{ type: 'text', text }] }, options));
}

export function openLink(url: string): Promise<void> {
  return granted('open the link', app.openLink({ url }));
}

/** The file is named after the letters and digits of `title`. `body` is its text, or its bytes as base64. */
export function download(
  title: string,
  extension: string,
  mimeType: string,
  body: { text: string } | { blob: string },
): Promise<void> {
  const name = `${
    title
      .slice(0, 60)
      .replace(/[^\p{L}\p{M}\p{N}_]+/gu, ' ')
      .trim() || 'download'
  }.${extension}`;
  const resource = { uri: `file:///${encodeURIComponent(name)}`, mimeType, ...body };
  return granted('save the file', app.downloadFile({ contents: [{ type: 'resource', resource }] }));
}

async function granted(what: string, request: Promise<{ isError?: boolean | undefined }>): Promise<void> {
  const { isError } = await request.catch((error: unknown) => {
    throw new Error(`The host did not ${what}: ${messageOf(error)}`);
  });
  if (isError) throw new Error(`The host did not ${what}.`);
}
