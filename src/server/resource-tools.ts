// Tools that stand in for resource requests, for clients whose models cannot make them. Their arguments are untrusted.
import {
  type BlobResourceContents,
  type CallToolResult,
  type ContentBlock,
  type InputRequiredResult,
  isInputRequiredResult,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { type Fields, isRecord } from '../base/intake.ts';
import { cutPoint, oneLine, withSeparators } from '../base/text.ts';
import { imageBlock, MAX_EMBEDDED_BYTES } from '../delivery/sending/model-images.ts';
import { mimeOf } from '../kinds/image/server/format.ts';
import { byteLength } from '../kinds/image/types.ts';
import { textResult } from '../protocol/result-text.ts';
import { challengeFor } from '../resources/access.ts';
import { MIME_BLOB, type WireContents } from '../resources/contents.ts';
import { notFound } from '../resources/errors.ts';
import type { ResourceService } from '../resources/service.ts';
import { forModel } from './model-arguments.ts';
import { PAGE_START } from './page.ts';
import { READ_ONLY, type Tool } from './tool.ts';

export function resourceTools(resources: ResourceService): Tool[] {
  const list: Tool = {
    name: 'vitrine_list_resources',
    config: {
      title: 'List resources',
      description: "Lists this server's resources, or its URI templates, a page at a time.",
      inputSchema: forModel(
        {
          templates: { type: 'boolean', description: 'List URI templates instead' },
          cursor: { type: 'string', description: 'From the page before' },
        },
        [],
      ),
      annotations: READ_ONLY,
    },
    call: async (args, ctx) => answerList(resources, args as Fields, ctx),
  };

  const read: Tool = {
    name: 'vitrine_read_resource',
    config: {
      title: 'Read a resource',
      description: 'Reads a listed URI, or a URI template that is filled in.',
      inputSchema: forModel(
        {
          uri: { type: 'string', description: 'The whole URI' },
          offset: { type: 'integer', description: 'Characters of text to skip' },
        },
        ['uri'],
      ),
      annotations: { readOnlyHint: true },
      scopeChallenge({ request, authInfo }) {
        const uri = isRecord(request.params?.arguments) ? String(request.params.arguments.uri) : '';
        return challengeFor(resources.catalog.find(uri)?.definition, uri, request.id, authInfo);
      },
    },
    call: async (args, ctx) => answerRead(resources, args as Fields, ctx),
  };

  return [list, read];
}

const LIST_PAGE_SIZE = 50;
const TEXT_PAGE_LENGTH = 20_000;

async function answerList(resources: ResourceService, args: Fields, ctx: ServerContext): Promise<CallToolResult> {
  const { templates, cursor } = args;
  const { items, nextCursor } = await (templates
    ? resources.listTemplates(cursor || undefined, LIST_PAGE_SIZE)
    : resources.listResources(cursor || undefined, ctx, LIST_PAGE_SIZE));
  const lines = items.flatMap((item) => {
    const address = 'uri' in item ? item.uri : item.uriTemplate;
    return address.startsWith(PAGE_START)
      ? []
      : `${address} ${oneLine([item.name, item.description].filter(Boolean).join(': '), 200)}`;
  });
  const more = nextCursor ? `For more, call again with cursor "${nextCursor}".` : 'That is all.';
  return textResult([...lines, templates ? more : `${more} To list URI templates, pass templates: true.`].join('\n'));
}

async function answerRead(
  resources: ResourceService,
  args: Fields,
  ctx: ServerContext,
): Promise<CallToolResult | InputRequiredResult> {
  const { uri: given, offset = 0 } = args;
  if (!Number.isSafeInteger(offset) || (offset as number) < 0)
    throw new TypeError('offset must be a whole number from 0 up.');
  const uri = resources.uriToRead(given);
  const found = resources.catalog.find(uri);
  if (!found || found.definition.forViewOnly) throw notFound(uri);
  const result = await resources.read(found, uri, ctx);
  return isInputRequiredResult(result) ? result : { content: toBlocks(result.contents, offset as number) };
}

function toBlocks(contents: WireContents, offset: number): ContentBlock[] {
  const texts = contents.flatMap((item) => ('text' in item ? item.text : []));
  const blobs = contents.flatMap((item) =>
    'text' in item ? [] : blobBlock(item, MAX_EMBEDDED_BYTES / contents.length),
  );
  if (texts.length === 0) return blobs;
  const whole = texts.join('\n\n');
  const end = cutPoint(whole, offset + TEXT_PAGE_LENGTH);
  const more =
    end < whole.length
      ? `\n(Of ${withSeparators(whole.length)} characters. For more, call again with offset ${end}.)`
      : '';
  return [{ type: 'text', text: whole.slice(offset, end) + more }, ...blobs];
}

/** `room` is in bytes. */
function blobBlock(resource: BlobResourceContents, room: number): ContentBlock {
  const { uri, blob } = resource;
  const image = { data: blob, mime: resource.mimeType ?? MIME_BLOB };
  const link = { type: 'resource_link', uri, name: uri, mimeType: mimeOf(image), size: byteLength(image) } as const;
  if (!/^image\//i.test(link.mimeType)) return link.size > room ? link : { type: 'resource', resource };
  const block = imageBlock(image, room);
  return 'type' in block ? block : { ...link, description: block.reason };
}
