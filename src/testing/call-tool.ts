// `callTool`, with which an author's test sees what the model and the person would get.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { footprintOf } from '../base/memory.ts';
import { heldHandle, textOf } from '../protocol/result-text.ts';
import { SCENE_META_KEY, type Scene } from '../protocol/view-protocol.ts';
import { partsIn } from '../rich-content/built-in-kinds.ts';
import { type RichContent, type RichContentKind, richContentOf } from '../rich-content/rich-content.ts';
import { coreOf } from '../server/core.ts';
import type { Vitrine } from '../server/vitrine.ts';
import { type TestOptions, withClient } from './client.ts';

export interface ToolAnswer<Kind extends string = RichContentKind> {
  /** The text that the model gets. */
  text: string;
  /** What the person sees, whole, as the server holds it. Nothing if the tool gave no rich content. */
  content: RichContent<Kind> | undefined;
  isError: boolean;
  /** For `vitrine_read_result`, and for your own tools that take one. */
  handle: string | undefined;
  /** As the client got it, with any images and `structuredContent`. */
  result: CallToolResult;
}

/** Calls a tool as a host would. A tool that fails resolves with `isError`. An unknown tool or a refusal rejects. */
export async function callTool<Kind extends string = RichContentKind>(
  vitrine: Vitrine,
  name: string,
  args: object = {},
  options: TestOptions = {},
): Promise<ToolAnswer<Kind>> {
  const result = await withClient(vitrine, options, async (client) => {
    // The client checks structured content only against a schema that it has listed.
    const names = client.getServerCapabilities()?.tools
      ? (await client.listTools()).tools.map((tool) => tool.name)
      : [];
    if (!names.includes(name))
      throw new RangeError(`There is no tool "${name}". The tools are: ${names.join(', ') || 'none'}.`);
    return client.callTool({ name, arguments: { ...args } });
  });
  const text = textOf(result);
  const scene = result._meta?.[SCENE_META_KEY] as Scene | undefined;
  const content = scene && (await contentOf<Kind>(vitrine, scene));
  return { text, content, isError: result.isError === true, handle: scene?.handle ?? heldHandle(text), result };
}

async function contentOf<Kind extends string>(vitrine: Vitrine, { handle }: Scene): Promise<RichContent<Kind>> {
  const held = handle ? await coreOf(vitrine).held.find(handle) : undefined;
  if (!held?.root) throw new Error('The tool ran, but the store does not have its content.');
  const { content } = held.root;
  // It has passed the limit on size already.
  const ownKinds = new Set(partsIn(content).flatMap(([, { own, kind }]) => (own ? kind : [])));
  return richContentOf({ content, size: 0, tables: new Map(), ownKinds, ...footprintOf(content, Infinity) });
}
