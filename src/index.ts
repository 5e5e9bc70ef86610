// The root entry, which is all that most servers import. It loads no Node built-in, so it runs on any web-standard
// runtime.

export type { Figure, Question } from './data/query.ts';
export type { HeldResult } from './delivery/answering/held-reader.ts';
export type { FormOptions } from './kinds/form/server/build.ts';
export type { ImageOptions } from './kinds/image/server/build.ts';
export type { KindApi, KindScript } from './kinds/own/types.ts';
export type { PivotSpec } from './kinds/pivot/types.ts';
export type { TableOptions } from './kinds/table/server/build.ts';
export type { ResourceBuilder, TemplateBuilder } from './resources/builders.ts';
export { blob, type Content, json, MIME_BLOB, MIME_JSON, MIME_TEXT, raw, text } from './resources/contents.ts';
export type { ReadRequest, Registration, TemplateReadRequest } from './resources/definition.ts';
export { NoContentError, NotFoundError, TemplateMismatchError } from './resources/errors.ts';
export type { AutoOptions, BytesOptions, FileOptions } from './rich-content/auto.ts';
export type { RichDict } from './rich-content/dict.ts';
export {
  type ChartOptions,
  type MetricsOptions,
  type PivotOptions,
  RichContent,
  RichContentKind,
} from './rich-content/rich-content.ts';
export type { VitrineOptions } from './server/core.ts';
export type { Source } from './server/source.ts';
export { Vitrine } from './server/vitrine.ts';
export {
  attachRichContent,
  type SkillResult,
  skillError,
  skillSuccess,
  skillSuccessWithChart,
  skillSuccessWithImage,
  skillSuccessWithTable,
} from './skills/skill.ts';
export { memoryStore } from './store/memory-store.ts';

export type { ResultStore, ResultStreams, StoredResult } from './store/store.ts';

export { type UriTemplate, uriTemplate } from './template/uri-template.ts';
export type { Vars } from './template/vars.ts';
export { InvalidVarsError } from './template/vars.ts';
