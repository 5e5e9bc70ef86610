// `vitrine.kind`, which checks an author's definition of a kind and registers it.
import { fromJsonSchema } from '@modelcontextprotocol/server';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import { describe, Intake, isRecord } from '../base/intake.ts';
import { ANY, checkOptions, contentOptions, FUNCTION, required } from '../base/options.ts';
import { parseContent } from '../content/parse.ts';
import { defineKind, FROM_CONSTRUCTOR, sourceOf } from '../kinds/own/server/kind.ts';
import type { KindScript } from '../kinds/own/types.ts';
import { processKinds } from '../rich-content/built-in-kinds.ts';
import { type RichContent, richContentOf, type TitleOptions } from '../rich-content/rich-content.ts';
import type { Core } from './core.ts';

/**
 * The built-in kinds that are as old as authors' own. This list never grows: an author may have taken any other name, so a
 * later built-in kind gives way to theirs.
 */
const RESERVED_NAMES = 'chart code dashboard form gallery image json markdown metrics swatches table tree'.split(' ');

/** A value after it has been through JSON. */
type Sent<Value> = unknown extends Value
  ? Value
  : Value extends { toJSON(): infer Form }
    ? Form
    : Value extends bigint
      ? number | string
      : Value extends object
        ? { [Key in keyof Value]: Sent<Value[Key]> }
        : Value;

// biome-ignore lint/suspicious/noExplicitAny: a JSON Schema gives no types.
export interface KindDefinition<Input = any, Output = Input> {
  /** A synchronous Standard Schema, or JSON Schema. What it gives back is held, as JSON. */
  schema: StandardSchemaV1<Input, Output> | { [keyword: string]: unknown; '~standard'?: never };
  /** What the model is told. It can read the data too. */
  summarize(data: Sent<Output>): string | Promise<string>;
  script: KindScript<Sent<Output>>;
}

/** Checks and copies `data`, and throws a `TypeError` that names the place and the cause. */
// biome-ignore lint/suspicious/noExplicitAny: it must pass wherever a built-in kind does, whose names are a closed set.
export type KindConstructor<Input> = (data: Input, options?: TitleOptions) => RichContent<any>;

export function addKind(core: Core, name: string, definition: KindDefinition): KindConstructor<unknown> {
  const refuse = (cause: string): never => {
    throw new TypeError(`Invalid kind ${describe(name)}: ${cause}.`);
  };
  if (typeof name !== 'string' || !/^[\w-]{1,64}$/.test(name)) refuse('a name has up to 64 letters, digits, - and _');
  if (RESERVED_NAMES.includes(name) || core.kinds.get(name)?.own) refuse('there is already a kind of that name');
  checkOptions(`kind ${describe(name)}`, definition, { schema: ANY, summarize: required(FUNCTION), script: ANY });
  const { schema, summarize, script } = definition;
  const source = sourceOf(script) ?? refuse('script must be a plain function, and not a bound one or a class');
  const standard =
    standardOf(schema) ?? refuse('schema must be one Standard Schema, such as z.object({}), or JSON Schema');
  const kind = defineKind(name, standard, summarize, core.report);
  core.page.addScript(name, source);
  for (const kinds of [core.kinds, processKinds]) kinds.set(name, kind);
  return (data, options) => {
    const { title } = contentOptions(name, options, ['title']);
    return richContentOf(parseContent(core.kinds, { kind: name, data, title, [FROM_CONSTRUCTOR]: true }));
  };
}

function standardOf(schema: unknown): StandardSchemaV1 | undefined {
  const isStandard = (value: unknown): value is StandardSchemaV1 => '~standard' in Object(value);
  if (isStandard(schema)) return schema;
  if (!isRecord(schema) || Object.values(schema).some(isStandard)) return undefined;
  const standard = fromJsonSchema(schema)['~standard'];
  // JSON Schema cannot ask for a date or a big integer, so it gets their JSON.
  return { '~standard': { ...standard, validate: (data) => standard.validate(new Intake('data').json(data)) } };
}
