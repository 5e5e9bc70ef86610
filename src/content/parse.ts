import { type Fields, Intake, isRecord } from '../base/intake.ts';
import { MAX_WHOLE_PART_BYTES, MIB } from '../base/limits.ts';
import { type Action, type Controls, MAX_SPAN, type ToolCall } from '../protocol/part.ts';
import type { AnyContent, ContentIntake, Kind } from './kind.ts';
import type { Registry } from './registry.ts';

const MAX_ACTIONS = 12;

/** Valid content that nobody else can change, with its estimated size in memory. */
export interface Parsed {
  content: AnyContent;
  bytes: number;
}

/** What each `RichContent` stands for. It is immutable, so it is shared and never parsed again. */
export const parsedContents: WeakMap<object, Parsed> = new WeakMap();

export function parseContent(kinds: Registry, value: unknown): Parsed {
  const named = isRecord(value) && kinds.has(value.kind as string);
  const intake = new PartReader(named ? (value.kind as string) : 'rich content', kinds);
  return { content: intake.part(value), bytes: intake.bytes };
}

/** The same content with some controls replaced. */
export function withControls({ content, bytes }: Parsed, controls: Fields): Parsed {
  const intake = new Intake(content.kind);
  return { content: { ...content, ...readControls(controls, intake) }, bytes: bytes + intake.bytes };
}

class PartReader extends Intake implements ContentIntake {
  readonly #kinds: Registry;

  constructor(subject: string, kinds: Registry) {
    super(subject);
    this.#kinds = kinds;
  }

  part(value: unknown): AnyContent {
    const known = parsedContents.get(value as object);
    if (!known) return this.object(value, (fields) => this.#read(fields));
    this.spend(known.bytes);
    return known.content;
  }

  #read(fields: Fields): AnyContent {
    const kind: Kind = this.required(
      fields,
      'kind',
      (name) => this.#kinds.get(name as string) ?? this.expected(`one of ${[...this.#kinds.keys()].join(', ')}`, name),
    );
    const name = fields.kind as string;
    const before = this.bytes;
    const content = { kind: name, ...(kind.parse(fields, this) as object), ...readControls(fields, this) };
    if (!kind.page && !kind.parts && this.bytes - before > MAX_WHOLE_PART_BYTES) {
      this.fail(`the ${name} is larger than the limit of ${MAX_WHOLE_PART_BYTES / MIB} MiB`);
    }
    return content;
  }
}

function readControls(fields: Fields, intake: Intake): Controls {
  const name = (value: unknown): string => intake.string(value) || intake.fail('it is empty');
  const call = (given: Fields): ToolCall => ({
    tool: intake.required(given, 'tool', name),
    ...intake.optional(given, 'arguments', intake.jsonObject),
  });
  const action = (value: unknown, index: number): Action => {
    if (index >= MAX_ACTIONS) intake.fail(`there are more actions than the limit of ${MAX_ACTIONS}`);
    return intake.object(value, (given) => ({ label: intake.required(given, 'label', name), ...call(given) }));
  };
  return {
    ...intake.optional(fields, 'actions', (value) => intake.list(value, action)),
    ...intake.optional(fields, 'refresh', (value) => intake.object(value, call)),
    ...intake.optional(fields, 'span', (value) => intake.integer(value, 1, MAX_SPAN)),
  };
}
