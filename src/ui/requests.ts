// What a view can ask of the host. Each rejects with a message fit to show the person.
import type { CallToolRequest, CallToolResult } from '@modelcontextprotocol/client';
import type { JsonObject } from '../base/json.ts';
import { messageOf } from '../base/text.ts';
import { textOf } from '../protocol/result-text.ts';
import { decodeSlice, VIEW_TOOL } from '../protocol/view-protocol.ts';
import { app } from './host.ts';
import { ToolNames } from './tool-names.ts';

/** Long enough for the person to approve the call and for real work; progress extends it. */
const TOOL_TIMEOUT_MS = 300_000;
/** A host that did not offer calls may never answer one. */
const UNDECLARED_TOOL_TIMEOUT_MS = 30_000;
const UNDECLARED_MESSAGE_TIMEOUT_MS = 5_000;
const NAMES_TIMEOUT_MS = 10_000;
/** Most hosts send no echo, so only the latest are remembered. */
const MAX_AWAITED = 50;

/** How hosts and gateways say that they know no tool of a name. */
const NO_SUCH_TOOL = /tool.* not found|unknown (tool|name)|invalid tool name/i;

const hostsName = (): string | undefined => app.getHostContext()?.toolInfo?.tool.name;

export const toolNames: ToolNames = new ToolNames(hostsName, async (prefix, handle) => {
  const reply = textOf(await send({ name: prefix + VIEW_TOOL, arguments: { handle, ask: 'names' } }, NAMES_TIMEOUT_MS));
  const slice = decodeSlice(reply);
  if (!slice) throw new Error(reply);
  return JSON.parse(slice.text);
});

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
    throw new Error(`${lead}: ${messageOf(error)}${remarkOn(error)}`);
  }
}

function remarkOn(failure: unknown): string {
  if (isTimeout(failure)) return '. It may have run all the same.';
  return !hostsName() && NO_SUCH_TOOL.test(messageOf(failure))
    ? ". If a gateway puts a prefix before tools' names, turn that off: this host does not tell the view of it."
    : '';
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
  const words = title.slice(0, 60).replace(/[^\p{L}\p{M}\p{N}_]+/gu, ' ');
  const name = `${words.trim() || 'download'}.${extension}`;
  const resource = { uri: `file:///${encodeURIComponent(name)}`, mimeType, ...body };
  return granted('save the file', app.downloadFile({ contents: [{ type: 'resource', resource }] }));
}

async function granted(what: string, request: Promise<{ isError?: boolean | undefined }>): Promise<void> {
  const { isError } = await request.catch((error: unknown) => {
    throw new Error(`The host did not ${what}: ${messageOf(error)}`);
  });
  if (isError) throw new Error(`The host did not ${what}.`);
}

// The specification has a host send `tool-result` after the view's own calls too, with nothing to say which call it
// answers. So the view remembers what its calls gave, and knows their echoes by that.

const running = new Set<Promise<unknown>>();
const background = new Set<Promise<unknown>>();
const awaited: ((result: CallToolResult) => boolean)[] = [];

/** Every tool call of the view goes through here, or through `callInBackground`, with the server's name for its tool. */
export async function callServerTool(
  params: CallToolRequest['params'],
  timeout: number,
  signal?: AbortSignal,
): Promise<CallToolResult> {
  return send({ ...params, name: await toolNames.forCall(params.name) }, timeout, signal);
}

function send(params: CallToolRequest['params'], timeout: number, signal?: AbortSignal): Promise<CallToolResult> {
  const call = app.callServerTool(params, { timeout, signal });
  // A call that was cancelled has no answer to echo.
  const noted = call
    .then(noteAnswer, (error) => signal?.aborted || noteFailure(error))
    .finally(() => {
      running.delete(noted);
      if (awaited.length > MAX_AWAITED) awaited.shift();
    });
  running.add(noted);
  return call;
}

/** For a call that is slow on purpose, and whose answer is known by its form. A new result does not wait for it. */
export async function callInBackground(
  params: CallToolRequest['params'],
  timeout: number,
  signal: AbortSignal,
): Promise<CallToolResult> {
  const call = app.callServerTool({ ...params, name: await toolNames.forCall(params.name) }, { timeout, signal });
  background.add(call);
  const answer = await call.finally(() => background.delete(call));
  noteAnswer(answer);
  return answer;
}

/** An echo may come before its call's answer, so this waits for the calls that are under way. */
export async function isEcho(result: CallToolResult): Promise<boolean> {
  if (decodeSlice(textOf(result))) return true;
  // Only the failure of a call in the background is not known by its form.
  await Promise.allSettled([...running, ...(result.isError ? background : [])]);
  const index = awaited.findLastIndex((fits) => fits(result));
  if (index >= 0) awaited.splice(index, 1);
  return index >= 0;
}

/** Only the text is compared, since a host may strip the rest from one copy and not from the other. */
function noteAnswer(answer: CallToolResult): void {
  const text = textOf(answer);
  if (!decodeSlice(text)) awaited.push((result) => textOf(result) === text);
}

/** A call that the view gave up on may still end, with any result. A refused one can only be echoed as an error. */
function noteFailure(error: unknown): void {
  awaited.unshift((result) => isTimeout(error) || result.isError === true);
}

export function isTimeout(error: unknown): boolean {
  return /timed out/i.test(messageOf(error));
}
