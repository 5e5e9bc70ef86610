// Checks an author's content, and copies it into content that nobody else can change.
import { type Fields, Intake, isRecord } from '../base/intake.ts';
import type { Json } from '../base/json.ts';
import type { Strictness } from '../base/known-keys.ts';
import { MAX_WHOLE_PART_BYTES, MIB } from '../base/limits.ts';
import { type Footprint, footprintOf } from '../base/memory.ts';
import { ownCopy } from '../base/own-copy.ts';
import { Packed } from '../base/packed.ts';
import { messageOf } from '../base/text.ts';
import { TextMap } from '../base/text-map.ts';
import { readColumn } from '../data/arguments.ts';
import { askedNames } from '../data/column-info.ts';
import { CONTROL_KEYS, readControls } from './controls.ts';
import type { AnyContent, ContentIntake, Kind, Registry } from './kind.ts';

/** Valid content that nobody else can change, with what it takes in memory. */
export interface Parsed extends Footprint {
  content: AnyContent;
  /** Towards the limit on size. */
  size: number;
  /** The rows of each table in it, with their share of `size`, so that a table which parts share counts once. */
  tables: ReadonlyMap<Packed, number>;
  /** The author's kinds that it uses, by name. */
  ownKinds: ReadonlySet<string>;
  /** Names the unknown keys that a skill's dict was read without. */
  ignored?: TypeError;
}

const MAX_NAMED_FAULTS = 8;
/** The footprint of a copy of content that has been counted already. */
const COUNTED_ELSEWHERE: Footprint = { bytes: 0, unpackedBytes: 0 };

/** What each `RichContent` stands for. It is immutable, so it is shared and never parsed again. */
export const parsedContents: WeakMap<object, Parsed> = new WeakMap();

/** `kind` is that of the outermost content, for a caller that knows it better than its name tells. */
export function parseContent(kinds: Registry, value: unknown, kind?: Kind): Parsed {
  return new PartReader(subjectOf(kinds, value), kinds).whole(value, kind);
}

/** A skill has done its work by the time its dict is read, so an unknown key does not cost the person the view. */
export function parseSkillContent(kinds: Registry, value: unknown): Parsed {
  const intake = new LenientReader(subjectOf(kinds, value), kinds);
  const parsed = intake.whole(value);
  if (intake.faults.length === 0) return parsed;
  const message = ["A skill's rich content is drawn without its unknown keys.", ...intake.faults].join('\n');
  return { ...parsed, ignored: new TypeError(message) };
}

function subjectOf(kinds: Registry, value: unknown): string {
  return isRecord(value) && kinds.has(value.kind as string) ? (value.kind as string) : 'rich content';
}

/** The same content with some controls replaced. */
export function withControls(parsed: Parsed, given: Fields): Parsed {
  const intake = new PartReader(parsed.content.kind, new Map());
  const controls = readControls(given, intake);
  const footprint = footprintOf(controls, Infinity, new Map([[parsed.content, parsed]]));
  const { content, size, tables, ownKinds } = parsed;
  return { content: { ...content, ...controls }, size: size + intake.size, tables, ownKinds, ...footprint };
}

function showsData({ kind, headers, rows }: Fields): boolean {
  return kind === 'table' && headers == null && rows == null;
}

class PartReader extends Intake implements ContentIntake {
  /** A dict may come from another program, with keys of that program's own. */
  protected readonly dictStrictness: Strictness = { open: true };
  /** The parts that were parsed before, and are shared. */
  readonly #reused = new Map<object, Footprint>();
  readonly #tables = new Map<Packed, number>();
  readonly #ownKinds = new Set<string>();
  readonly #kinds: Registry;
  readonly #texts = new TextMap<string>();
  /** The `data` of the nearest dashboard around what is being read. */
  #lent: AnyContent | undefined;

  constructor(subject: string, kinds: Registry) {
    super(subject);
    this.#kinds = kinds;
  }

  whole(value: unknown, kind?: Kind): Parsed {
    const content = kind ? this.object(value, (fields) => this.#read(fields, kind)) : this.part(value);
    const footprint = footprintOf(content, Infinity, this.#reused);
    return { content, size: this.size, tables: this.#tables, ownKinds: this.#ownKinds, ...footprint };
  }

  part(value: unknown): AnyContent {
    const known = parsedContents.get(value as object);
    const read = (fields: Fields): AnyContent =>
      this.#lent && showsData(fields)
        ? this.#showing(this.#lent, fields)
        : this.#read(fields, this.#kindNamedIn(fields));
    const part = known ? this.#reuse(known) : this.object(value, read);
    const given = this.#lent ? this.#given(part, this.#lent) : part;
    if (known && given !== part) this.#reused.set(given, COUNTED_ELSEWHERE);
    return given;
  }

  lending<Value>(data: AnyContent | undefined, read: () => Value): Value {
    const outer = this.#lent;
    this.#lent = data ?? outer;
    const value = read();
    this.#lent = outer;
    return value;
  }

  table(value: unknown): AnyContent {
    if (Array.isArray(value)) this.fail('expected a table, got an array. Make one with RichContent.table(records)');
    const part = this.part(value);
    return part.kind === 'table' ? part : this.fail(`expected a table, got content of kind ${part.kind}`);
  }

  adopt(value: Json, bytes: number): Json {
    this.spend(bytes);
    this.#reused.set(value as object, { bytes, unpackedBytes: bytes });
    return value;
  }

  /** Content is held for long, so each distinct text is kept once, and apart from any that it was cut from. */
  protected override keep(text: string): string {
    const known = this.#texts.get(text);
    if (known !== undefined) return known;
    const copy = ownCopy(text);
    this.#texts.set(copy, copy);
    return copy;
  }

  /** Takes content that was parsed before as it is, and counts only the tables in it that are new here. */
  #reuse(known: Parsed): AnyContent {
    for (const name of known.ownKinds) {
      if (!this.#kinds.get(name)?.own) this.fail(`the kind ${name} belongs to another Vitrine`);
      this.#ownKinds.add(name);
    }
    let { size, bytes, unpackedBytes } = known;
    for (const [rows, share] of known.tables) {
      if (this.#tables.has(rows)) {
        size -= share;
        bytes -= rows.bytes;
        unpackedBytes -= rows.unpackedBytes;
      }
      this.#tables.set(rows, share);
    }
    this.spend(size);
    if (!this.#reused.has(known.content)) this.#reused.set(known.content, { bytes, unpackedBytes });
    return known.content;
  }

  /** The part `{ kind: 'table' }`, which shows a dashboard's data with a title and controls of its own. */
  #showing(data: AnyContent, fields: Fields): AnyContent {
    this.onlyKeys(fields, ['kind', 'title', ...CONTROL_KEYS], this.dictStrictness);
    const { actions: _actions, refresh: _refresh, span: _span, ...table } = data;
    const part = { ...table, ...this.optional(fields, 'title', this.string), ...readControls(fields, this) };
    this.#reused.set(part, COUNTED_ELSEWHERE);
    return part;
  }

  /** The part with `data` wherever it lacks a table. Content never changes, so that makes a copy. */
  #given(part: AnyContent, data: AnyContent): AnyContent {
    const kind = part.own ? undefined : this.#kinds.get(part.kind);
    if (!kind || kind.data?.(part)) return part;
    const inner = (kind.withParts && kind.parts?.(part)) ?? [];
    const parts = inner.map((each) => this.#given(each, data));
    const outer = parts.some((each, index) => each !== inner[index]) ? kind.withParts?.(part, parts) : part;
    const given = (kind.takesData?.(part) ? { ...(outer as AnyContent), data } : outer) as AnyContent;
    this.#checkColumns(given, kind);
    return given;
  }

  /** A database's columns are not known yet, and a table made from no records has none. */
  #checkColumns(part: AnyContent, kind: Kind): void {
    const { headers = [], staysIn } = (kind.data?.(part) ?? {}) as { headers?: string[]; staysIn?: string };
    if (staysIn || headers.length === 0) return;
    try {
      for (const name of kind.columnsUsed?.(part) ?? []) readColumn(name, askedNames(headers), "Its data's");
    } catch (error) {
      this.fail(messageOf(error).replace(/^There(.*)\.$/, 'there$1'));
    }
  }

  #kindNamedIn(fields: Fields): Kind {
    const find = (name: unknown): Kind =>
      this.#kinds.get(name as string) ?? this.expected(`one of ${[...this.#kinds.keys()].join(', ')}`, name);
    return this.required(fields, 'kind', find);
  }

  #read(fields: Fields, kind: Kind): AnyContent {
    const name = fields.kind as string;
    this.onlyKeys(fields, ['kind', ...kind.keys, ...CONTROL_KEYS], this.dictStrictness);
    const before = this.size;
    const payload = kind.parse(fields, this) as Fields;
    if (payload.rows instanceof Packed) this.#tables.set(payload.rows, this.size - before);
    if (kind.own) this.#ownKinds.add(name);
    const content = { kind: name, ...(kind.own && { own: kind.own }), ...payload, ...readControls(fields, this) };
    this.#checkColumns(content, kind);
    const goesWhole = kind.shrinks ? !kind.shrinks(content) : !kind.page && !kind.parts;
    if (goesWhole && this.size - before > MAX_WHOLE_PART_BYTES) {
      this.fail(`the ${name} is larger than the limit of ${MAX_WHOLE_PART_BYTES / MIB} MiB`);
    }
    return content;
  }
}

/** It refuses no key, so it can afford to note each one that a dict has no use for. */
class LenientReader extends PartReader {
  protected override readonly dictStrictness: Strictness = { open: false };
  readonly faults: string[] = [];

  protected override unknownKey(fault: string): void {
    if (this.faults.length < MAX_NAMED_FAULTS) this.faults.push(this.message(fault));
  }
}
