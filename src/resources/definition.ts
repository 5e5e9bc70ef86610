// The types of what an author defines: a resource or a template, and the functions that read, list and complete it.
import type {
  Annotations,
  CacheHint,
  Icon,
  InputRequiredResult,
  ScopeChallengeHandler,
  ServerContext,
} from '@modelcontextprotocol/server';
import type { CompiledTemplate, ExpandValue } from '../template/uri-template.ts';
import type { Vars } from '../template/vars.ts';
import type { Content } from './contents.ts';

export interface RequestScope {
  /** Aborts when the client cancels or disconnects. */
  signal: AbortSignal;
  ctx: ServerContext;
}

export interface ReadRequest extends RequestScope {
  /** As the client wrote it. */
  uri: string;
}

export interface TemplateReadRequest<Name extends string = string> extends ReadRequest {
  vars: Vars<Name>;
}

/** Gives the content, or the SDK's `inputRequired(…)` to ask the client for something first. */
export type Read<Request = ReadRequest> = (
  request: Request,
) => Content | InputRequiredResult | Promise<Content | InputRequiredResult>;

/** What clients are told of a resource or a template. */
export interface Description {
  name: string;
  title?: string;
  description?: string;
  mimeType?: string;
  annotations?: Annotations;
  icons?: Icon[];
  _meta?: Record<string, unknown>;
  size?: number;
}

/** One instance of a template, by its URI or its variables. The name defaults to the URI. */
export type Instance<Name extends string = string> = Partial<Description> &
  ({ uri: string } | { vars: { readonly [Each in Name]?: ExpandValue } });

export type Instances<Name extends string = string> =
  | Iterable<Instance<Name>>
  | AsyncIterable<Instance<Name>>
  | { resources: Iterable<Instance<Name>>; nextCursor?: string | undefined };

/**
 * Gives all instances, lazily if you like, or one page and a `nextCursor` that comes back as `cursor`. Pages of at most
 * `limit` are never split, so the list is as stable as your cursor.
 */
export type List<Name extends string = string> = (
  request: RequestScope & { cursor: string | undefined; limit: number },
) => Instances<Name> | Promise<Instances<Name>>;

/** Suggests values for what has been typed. `given` has the variables that the person has already chosen. */
export type Complete<Name extends string = string> = (
  typed: string,
  request: RequestScope & { given: { readonly [Each in Name]?: string } },
) => readonly string[] | Promise<readonly string[]>;

export interface Definition {
  description: Description;
  cache?: CacheHint;
  scopeChallenge?: ScopeChallengeHandler;
  /** It gives what only the person may see, so no tool reads it for the model. */
  forViewOnly?: boolean;
}

export interface StaticDefinition extends Definition {
  uri: string;
  read: Read;
}

export interface TemplateDefinition extends Definition {
  template: CompiledTemplate;
  read: Read<TemplateReadRequest>;
  list?: List;
  completers?: ReadonlyMap<string, Complete>;
  /** Served, but left out of lists. */
  unlisted?: boolean;
}

/** Something that was added. */
export interface Registration {
  /** Takes it away and tells connected clients. A second call does nothing. */
  remove(): void;
}
