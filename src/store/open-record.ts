// A record while this process holds it, with all that has been worked out for it: its parts, their typed columns and
// the latest answers. It knows what it takes in memory, and tells its cache when that changes.
import { LatestKept } from '../base/kept.ts';
import { MAX_WHOLE_PART_BYTES, MIB } from '../base/limits.ts';
import { type Footprint, footprintOf, measure, SHARED_BY_PARSE } from '../base/memory.ts';
import { Turns, withTurnOnDemand } from '../base/turns.ts';
import { runInSlices } from '../base/work.ts';
import type { KindOf } from '../content/kind.ts';
import { ContentPart } from '../content/parts.ts';
import type { Zones } from '../data/column-info.ts';
import { lookForForms, textWithoutFormSecrets, withoutFormSecrets } from '../kinds/form/server/withhold.ts';
import { anyKindOf } from '../rich-content/built-in-kinds.ts';
import { inCurrentFormat } from './older-formats.ts';
import { type DrawnRecord, type HeldRecord, isDrawn, originalOf, proxiedFiles, type ResultRecord } from './records.ts';
import type { StoredResult } from './store.ts';
import { asJson, recordOf, storedValueOf } from './stored-value.ts';

/** This object, and its place in a cache. */
const RECORD_BYTES = 1_200;
/** Sort orders and long answers may add this share of a result's own size, or the least room if that is more. */
const KEPT_SHARE = 0.3;
const LEAST_KEPT_ROOM = 4 * MIB;
/** Two-byte text takes twice its length, so this lets through any part that the view takes whole. */
const MAX_SAVED_BYTES = 2 * MAX_WHOLE_PART_BYTES;

/** The cache that a record is in, which must hear when the record's size changes. */
export interface Holder {
  maxBytes: number;
  resized(): void;
}

/** What a request may use of a result or a text. If it has tables in a database, `root` is that request's own. */
export type OpenResult = Pick<OpenRecord<DrawnRecord>, 'record' | 'root' | 'kept' | 'lastingBytes' | 'jsonBytes'>;

export class OpenRecord<Held extends HeldRecord = HeldRecord> {
  readonly record: Held;
  /** The parts of a record that can be drawn. */
  readonly root: Held extends DrawnRecord ? ContentPart : undefined;
  readonly kept: LatestKept;
  /** What it takes as a JSON-safe value. */
  readonly jsonBytes: number;
  holder: Holder | undefined;
  #lastingBytes: number;

  /**
   * Every record passes here, whether it is new or from a store, so this is where it loses its passwords. `footprint`
   * is that of its content.
   */
  constructor(record: Held, footprint: Footprint, kindOf: KindOf = anyKindOf) {
    const { content: _, ...others } = record;
    const otherBytes = RECORD_BYTES + footprintOf(Object.values(others), 0).bytes;
    this.record = record.type === 'result' ? (withoutSecrets(record) as Held) : record;
    this.jsonBytes = otherBytes + footprint.unpackedBytes;
    this.#lastingBytes = otherBytes + footprint.bytes;
    this.kept = new LatestKept(
      () => this.#keptRoom(),
      () => this.holder?.resized(),
    );
    this.root = (isDrawn(this.record) ? this.#partsOf(this.record, kindOf) : undefined) as typeof this.root;
  }

  /** Takes a value of any format. `zones` are for one that has none of its own. */
  static async from(stored: StoredResult, zones: () => Zones): Promise<OpenRecord> {
    const record = await runInSlices(recordOf(inCurrentFormat(stored, zones)));
    if (record.type === 'result') await runInSlices(lookForForms(record.content));
    return new OpenRecord(record, await runInSlices(measure(record.content, SHARED_BY_PARSE)));
  }

  /** What it takes without the answers that it keeps. */
  get lastingBytes(): number {
    return this.#lastingBytes;
  }

  get bytes(): number {
    return this.#lastingBytes + this.kept.bytes;
  }

  /** Its tables stay packed, for a store's streams. */
  toStored(): Promise<StoredResult> {
    return runInSlices(storedValueOf(this.record, this.jsonBytes));
  }

  async toJson(): Promise<StoredResult> {
    return asJson(await this.toStored());
  }

  #partsOf({ content, timeZone, processTimeZone }: DrawnRecord, kindOf: KindOf): ContentPart {
    const zones = { timeZone, ...(processTimeZone && { processTimeZone }) };
    const grow = (bytes: number): void => {
      this.#lastingBytes += bytes;
      this.holder?.resized();
    };
    return new ContentPart(content, { kindOf, zones, kept: this.kept, grow });
  }

  #keptRoom(): number {
    const wanted = Math.max(LEAST_KEPT_ROOM, KEPT_SHARE * this.#lastingBytes);
    return Math.min(wanted, (this.holder?.maxBytes ?? Infinity) - this.#lastingBytes);
  }
}

/** The files that content was read from have the same passwords. Only an original in which they are found is kept. */
function withoutSecrets(record: ResultRecord): ResultRecord {
  const content = withoutFormSecrets(record.content);
  if (content === record.content) return record;
  const { files: _, ...rest } = record;
  return { ...rest, content, ...proxiedFiles(textWithoutFormSecrets(originalOf(record)), []) };
}

/** The whole result as JSON, for a page that is saved with all that it draws. */
export async function toSaved({ record, jsonBytes }: OpenResult): Promise<StoredResult> {
  if (record.statements) throw new RangeError('Its rows stay in a database, so they can only be read in pages.');
  if (jsonBytes > MAX_SAVED_BYTES) {
    throw new RangeError(`The result is over ${MAX_SAVED_BYTES / MIB} MiB, so it can only be read in pages.`);
  }
  return asJson(await runInSlices(storedValueOf({ ...record, owner: null }, jsonBytes)));
}

/** All work shares one thread, so more questions at once would only take more memory. */
const QUESTIONS_AT_ONCE = 4;
/** Questions about a result up to this size are quick, so they have turns of their own, and wait for no large one. */
const SMALL_BYTES = MIB;

/** The turns belong to the whole process, as its memory does. */
const smallTurns = new Turns(QUESTIONS_AT_ONCE, 'The server');
const largeTurns = new Turns(QUESTIONS_AT_ONCE, 'The server');

/** Answers a request about a result. Any heavy work that gets the signal waits for a turn of the result's owner. */
export function inOwnersTurn<Value>(
  { record, lastingBytes }: OpenResult,
  signal: AbortSignal | undefined,
  answer: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  return withTurnOnDemand(lastingBytes > SMALL_BYTES ? largeTurns : smallTurns, record.owner, signal, answer);
}
