import { type Fields, Intake, isRecord } from '../base/intake.ts';
import { MAX_WHOLE_PART_BYTES, MIB } from '../base/limits.ts';
import { MAX_COLUMNS } from '../kinds/dashboard/types.ts';
import { kindOf, kinds } from '../rich-content/built-in-kinds.ts';
import type { Action, Controls, KindName, RichDict, ToolCall } from '../rich-content/dict.ts';

const MAX_ACTIONS = 12;

/** A valid dict that nobody else can change, with its estimated size in memory. */
export interface Parsed {
  dict: RichDict;
  bytes: number;
}

/** What each `RichContent` stands for. It is immutable, so it is shared and never parsed again. */
export const parsedContents: WeakMap<object, Parsed> = new WeakMap();

export function parseRich(value: unknown): Parsed {
  const intake = newIntake(isRecord(value) && isKindName(value.kind) ? value.kind : 'rich content');
  return { dict: intake.part(value), bytes: intake.bytes };
}

/** The same content with some controls replaced. */
export function withControls({ dict, bytes }: Parsed, controls: Fields): Parsed {
  const intake = newIntake(dict.kind);
  return { dict: { ...dict, ...readControls(controls, intake) }, bytes: bytes + intake.bytes };
}

export function newIntake(subject: string): Intake {
  return new Intake(subject, readPart);
}

function readPart(value: unknown, intake: Intake): RichDict {
  const known = parsedContents.get(value as object);
  if (known) {
    intake.spend(known.bytes);
    return known.dict;
  }
  return intake.object(value, (fields) => {
    const name = intake.required(fields, 'kind', (kind) =>
      isKindName(kind) ? kind : intake.expected(`one of ${Object.keys(kinds).join(', ')}`, kind),
    );
    const kind = kindOf({ kind: name });
    const before = intake.bytes;
    const dict = { kind: name, ...kind.parse(fields, intake), ...readControls(fields, intake) } as RichDict;
    if (!kind.page && !kind.parts && intake.bytes - before > MAX_WHOLE_PART_BYTES) {
      intake.fail(`the ${name} is larger than the limit of ${MAX_WHOLE_PART_BYTES / MIB} MiB`);
    }
    return dict;
  });
}

function isKindName(value: unknown): value is KindName {
  return typeof value === 'string' && Object.hasOwn(kinds, value);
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
    ...intake.optional(fields, 'span', (value) => intake.integer(value, 1, MAX_COLUMNS)),
  };
}
