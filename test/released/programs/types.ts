// Written against the release, and never to be changed: it names every exported type.
import {
  type Content,
  type FormOptions,
  type ImageOptions,
  memoryStore,
  type ReadRequest,
  type Registration,
  type ResourceBuilder,
  type ResultStore,
  RichContent,
  type RichContentKind,
  type RichDict,
  type SkillResult,
  type StoredResult,
  skillSuccess,
  type TemplateBuilder,
  type TemplateReadRequest,
  text,
  type UriTemplate,
  uriTemplate,
  type Vars,
  Vitrine,
  type VitrineOptions,
} from 'mcp-vitrine';
import { type DirectoryOptions, type DiskStoreOptions, directory, diskStore } from 'mcp-vitrine/node';
import { type PngOptions, pngRenderer } from 'mcp-vitrine/png';
import {
  type RedisBus,
  type RedisBusOptions,
  type RedisClient,
  type RedisStoreOptions,
  redisBus,
  redisStore,
} from 'mcp-vitrine/redis';
import { z } from 'zod';

declare const redis: RedisClient;
const bus: RedisBus = redisBus(redis, { channel: 'c', onError: () => {} } satisfies RedisBusOptions);
const kept = new Map<string, StoredResult>();
const own: ResultStore = {
  put: async (handle, result) => void kept.set(handle, result),
  get: async (handle) => kept.get(handle),
};
export const stores: ResultStore[] = [
  memoryStore(),
  diskStore('a', { maxBytes: 1 } satisfies DiskStoreOptions),
  redisStore(redis, { prefix: 'p', timeoutMs: 1 } satisfies RedisStoreOptions),
];
export const heldKind = (result: StoredResult): RichContentKind => result.content.kind;

const renderChart = pngRenderer({ fontFamily: 'a', fontFiles: [] } satisfies PngOptions);
const vitrine = new Vitrine({ store: own, bus, renderChart } satisfies VitrineOptions);
const readStatic = ({ uri }: ReadRequest): Content => text(uri);
const readOne = async ({ vars }: TemplateReadRequest<'id'>): Promise<Content> => text(vars.get('id'));
const resource: ResourceBuilder = vitrine.resource('a://a', 'a', 'A', readStatic);
const template: TemplateBuilder<'id'> = vitrine.template('a://{id}', 'a', 'A', readOne);
const rules: DirectoryOptions = { include: 'a', exclude: ['b'], dotfiles: true, watch: true };
export const registrations: Registration[] = [
  resource.add(),
  template.add(),
  directory(vitrine, 'd://', '.', rules),
  vitrine.registerTool(
    'a',
    { inputSchema: z.object({ n: z.number() }) },
    ({ n }): SkillResult => skillSuccess(n.toFixed()),
  ),
  vitrine.registerTool('b', {}, () => ({ success: true, message: 'm' })),
  vitrine.registerTool('c', {}, () => ({ content: [{ type: 'text', text: 't' }] })),
];

const matcher: UriTemplate<'a'> = uriTemplate('{a}');
export const vars: Vars<'a'> | undefined = matcher.match('1');
export const message: string = skillSuccess('m').message;
export const dicts: RichDict[] = [
  RichContent.form({}, { title: 't', values: {}, submitTool: 's', submitLabel: 'l' } satisfies FormOptions).toDict(),
  RichContent.image(new Uint8Array(1), 'image/png', { alt: 'a', showModel: true } satisfies ImageOptions).toDict(),
  { kind: 'table', headers: ['a'], rows: [[1]] },
];
