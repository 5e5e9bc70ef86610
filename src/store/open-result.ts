import type { ScopeChallengeHandler } from '@modelcontextprotocol/server';
import { LatestKept } from '../base/kept.ts';
import { MAX_WHOLE_PART_BYTES, MIB } from '../base/limits.ts';
import { type Footprint, footprintOf, measure, SHARED_BY_PARSE } from '../base/memory.ts';
import { unpack } from '../base/packed.ts';
import { runInSlices } from '../base/work.ts';
import { type AnyContent, type KindOf, repack } from '../content/kind.ts';
import { ContentPart } from '../content/parts.ts';
import type { Zones } from '../data/column-info.ts';
import type { Connector } from '../data/connector.ts';
import { lookForForms, textWithoutFormSecrets, withoutFormSecrets } from '../kinds/form/server/withhold.ts';
import { anyKindOf, builtInKinds } from '../rich-content/built-in-kinds.ts';
import type { RichDict } from '../rich-content/dict.ts';
import type { PackedResult, StoredResult } from './store.ts';

const FORMAT = 2;
/** This object, and its place in a store. */
const RECORD_BYTES = 1_200;
/** Sort orders and long answers may add this share of a result's own size, or the least room if that is more. */
const KEPT_SHARE = 0.3;
const LEAST_KEPT_ROOM = 4 * MIB;
/** Two-byte text takes twice its length, so this lets through any part that the view takes whole. */
const MAX_SAVED_BYTES = 2 * MAX_WHOLE_PART_BYTES;

/** All of a stored result but its content and what follows from that. */
export type Heading = Omit<StoredResult, 'format' | 'bytes' | 'content' | keyof Zones>;

/** Where a result is held, which must hear when its size changes. */
export interface Holder {
  maxBytes: number;
  resized(): void;
}

/** A result as one request sees it. */
export type AskedResult = Pick<OpenResult, 'heading' | 'root' | 'kept' | 'lastingBytes' | 'toSaved'>;

/** What results need of their server: its sources, its tools for their scopes, and somewhere to report errors. */
export interface Databases {
  sources: ReadonlyMap<string, Connector>;
  tools: ReadonlyMap<string, { config: { scopeChallenge?: ScopeChallengeHandler } }>;
  report(error: unknown): void;
}

/** A result as this process holds it: packed, with its columns typed and its latest answers kept. */
export class OpenResult {
  readonly heading: Heading;
  readonly root: ContentPart;
  readonly kept: LatestKept;
  /** What it takes as a `StoredResult`. */
  readonly unpackedBytes: number;
  holder: Holder | undefined;
  #lastingBytes: number;

  /** Every result passes here, whether it is new or from a store, so this is where it loses its passwords. */
  constructor(heading: Heading, given: AnyContent, footprint: Footprint, zones: Zones, kindOf: KindOf = anyKindOf) {
    const headingBytes = RECORD_BYTES + footprintOf(Object.values(heading), 0).bytes;
    const content = withoutFormSecrets(given);
    this.heading = content === given ? heading : withoutSecretsInOriginal(heading);
    this.unpackedBytes = headingBytes + footprint.unpackedBytes;
    this.#lastingBytes = headingBytes + footprint.bytes;
    this.kept = new LatestKept(
      () => this.#keptRoom(),
      () => this.holder?.resized(),
    );
    const grow = (bytes: number): void => {
      this.#lastingBytes += bytes;
      this.holder?.resized();
    };
    this.root = new ContentPart(content, { kindOf, zones, kept: this.kept, grow });
  }

  /** `zones` are for a result of format 1, which has none of its own. */
  static async from(stored: PackedResult, zones: () => Zones): Promise<OpenResult> {
    const { format, bytes: _bytes, content: json, timeZone, processTimeZone, ...heading } = stored;
    if (format !== 1 && format !== FORMAT) {
      throw new Error(`The result is stored in format ${format}, which needs a newer mcp-vitrine.`);
    }
    const content = await runInSlices(repack(markedKindOf, json));
    await runInSlices(lookForForms(content));
    const own = timeZone ? { timeZone, ...(processTimeZone && { processTimeZone }) } : zones();
    return new OpenResult(heading, content, await runInSlices(measure(content, SHARED_BY_PARSE)), own);
  }

  /** What it takes without the answers that it keeps. */
  get lastingBytes(): number {
    return this.#lastingBytes;
  }

  get bytes(): number {
    return this.#lastingBytes + this.kept.bytes;
  }

  toPacked(): PackedResult {
    const { zones, content } = this.root;
    return { format: FORMAT, ...zones, ...this.heading, bytes: this.unpackedBytes, content };
  }

  toStored(): StoredResult {
    return { ...this.toPacked(), content: unpack(this.root.content) as unknown as RichDict };
  }

  /** For a page that is saved with all that it draws. */
  toSaved(): StoredResult {
    if (this.unpackedBytes <= MAX_SAVED_BYTES) return { ...this.toStored(), owner: null };
    throw new RangeError(`The result is over ${MAX_SAVED_BYTES / MIB} MiB, so it can only be read in pages.`);
  }

  #keptRoom(): number {
    const wanted = Math.max(LEAST_KEPT_ROOM, KEPT_SHARE * this.#lastingBytes);
    return Math.min(wanted, (this.holder?.maxBytes ?? Infinity) - this.#lastingBytes);
  }
}

/** Released formats have no mark on an author's kind, so it is known by a name that was not built in then. */
const markedKindOf: KindOf = (content) => {
  if ('data' in content && !builtInKinds.has(content.kind)) content.own = true;
  return anyKindOf(content);
};

/** The text that content was read from has the same passwords. If they cannot be found in it, it goes, as files do. */
function withoutSecretsInOriginal({ original, files: _files, ...heading }: Heading): Heading {
  const cleaned = original && textWithoutFormSecrets(original);
  return cleaned ? { ...heading, original: cleaned } : heading;
}

/** Whether the handle is of an earlier refresh of the same view, which this result stands in for. */
export function isLaterThan({ heading: { refreshedAs } }: AskedResult, handle: string): boolean {
  return refreshedAs !== undefined && refreshedAs !== handle;
}
