import { type Fields, Intake, isRecord } from '../base/intake.ts';
import type { Json } from '../base/json.ts';
import type { Strictness } from '../base/known-keys.ts';
import { MAX_WHOLE_PART_BYTES, MIB } from '../base/limits.ts';
import { type Footprint, footprintOf } from '../base/memory.ts';
import { ownCopy } from '../base/own-copy.ts';
import { TextMap } from '../base/text-map.ts';
import { CONTROL_KEYS, readControls } from './controls.ts';
import type { AnyContent, ContentIntake, Kind } from './kind.ts';
import type { Registry } from './registry.ts';

/** Valid content that nobody else can change, with what it takes in memory. */
export interface Parsed extends Footprint {
  content: AnyContent;
  /** Towards the limit on size. */
  size: number;
  /** Names the unknown keys that a skill's dict was read without. */
  ignored?: TypeError;
}

const MAX_NAMED_FAULTS = 8;

/** What each `RichContent` stands for. It is immutable, so it is shared and never parsed again. */
export const parsedContents: WeakMap<object, Parsed> = new WeakMap();

export function parseContent(kinds: Registry, value: unknown): Parsed {
  return new PartReader(subjectOf(kinds, value), kinds).whole(value);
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
  return { content: { ...parsed.content, ...controls }, size: parsed.size + intake.size, ...footprint };
}

class PartReader extends Intake implements ContentIntake {
  /** A dict may come from another program, with keys of that program's own. */
  protected readonly dictStrictness: Strictness = { open: true };
  /** The parts that were parsed before, and are shared. */
  readonly #reused = new Map<object, Footprint>();
  readonly #kinds: Registry;
  readonly #texts = new TextMap<string>();

  constructor(subject: string, kinds: Registry) {
    super(subject);
    this.#kinds = kinds;
  }

  whole(value: unknown): Parsed {
    const content = this.part(value);
    return { content, size: this.size, ...footprintOf(content, Infinity, this.#reused) };
  }

  part(value: unknown): AnyContent {
    const known = parsedContents.get(value as object);
    if (!known) return this.object(value, (fields) => this.#read(fields));
    this.spend(known.size);
    this.#checkKinds(known.content);
    this.#reused.set(known.content, known);
    return known.content;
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

  /** Another `Vitrine` may have made the content. */
  #checkKinds(content: AnyContent): void {
    const kind = this.#kinds.get(content.kind) ?? this.fail(`the kind ${content.kind} belongs to another Vitrine`);
    for (const part of kind.parts?.(content) ?? []) this.#checkKinds(part);
  }

  #read(fields: Fields): AnyContent {
    const kind: Kind = this.required(
      fields,
      'kind',
      (name) => this.#kinds.get(name as string) ?? this.expected(`one of ${[...this.#kinds.keys()].join(', ')}`, name),
    );
    const name = fields.kind as string;
    this.onlyKeys(fields, ['kind', ...kind.keys, ...CONTROL_KEYS], this.dictStrictness);
    const before = this.size;
    const content = { kind: name, ...(kind.parse(fields, this) as object), ...readControls(fields, this) };
    const goesWhole = !kind.page && !kind.parts && !kind.shrinks?.(content);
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
