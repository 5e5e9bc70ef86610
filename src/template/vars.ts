// The variables of a matched URI as an author reads them, and the error for one that cannot be read as asked.
import type { StandardSchemaV1 } from '@standard-schema/spec';
import { ANY, checkOptions, STRING } from '../base/options.ts';
import { oneLine } from '../base/text.ts';
import { asInput, asList, asMap, asString, asValue, type Capture, type VarValue } from './capture.ts';

/** The variables of a matched URI, each percent-decoded once. */
export interface Vars<Name extends string = string> {
  /** The string; `''` if absent or exploded. A list in a plain variable keeps its commas. */
  get(name: Name): string;
  /** As `get`, but `undefined` if absent. */
  lookup(name: Name): string | undefined;
  /** Whether the URI gave it, even empty. */
  has(name: Name): boolean;
  /** Its items; none if absent. */
  list(name: Name): string[];
  /** Its key-value pairs; none if absent. Throws `InvalidVarsError` if it does not hold pairs. */
  map(name: Name): Record<string, string>;
  /** A safe base-10 integer. Throws `InvalidVarsError` for anything else, and if absent. */
  int(name: Name): number;
  /**
   * All variables through a synchronous Standard Schema. It gets strings, and a list or map for an exploded variable.
   * Throws `InvalidVarsError` if the schema refuses them.
   */
  parse<Schema extends StandardSchemaV1>(schema: Schema): StandardSchemaV1.InferOutput<Schema>;
  /** The values that expand back to the URI. Absent ones are left out. */
  toJSON(): { [Each in Name]?: VarValue };
}

export class MatchedVars implements Vars {
  /** One for each variable that the URI gave. */
  readonly captures: readonly Capture[];

  constructor(captures: readonly Capture[]) {
    this.captures = captures;
  }

  get(name: string): string {
    return this.lookup(name) ?? '';
  }

  lookup(name: string): string | undefined {
    const capture = this.#find(name);
    return capture && asString(capture);
  }

  has(name: string): boolean {
    return this.#find(name) !== undefined;
  }

  list(name: string): string[] {
    const capture = this.#find(name);
    return capture ? asList(capture) : [];
  }

  map(name: string): Record<string, string> {
    const capture = this.#find(name);
    return capture ? (asMap(capture) ?? refuse(name, 'expected key-value pairs')) : {};
  }

  int(name: string): number {
    const text = this.lookup(name) ?? refuse(name, 'expected an integer, but it is missing');
    const value = Number(text);
    if (/^-?\d+$/.test(text) && Number.isSafeInteger(value)) return value || 0;
    return refuse(name, `expected an integer, got "${oneLine(text, 40)}"`);
  }

  parse<Schema extends StandardSchemaV1>(schema: Schema): StandardSchemaV1.InferOutput<Schema> {
    const result = schema['~standard'].validate(this.#all(asInput));
    if (result instanceof Promise) {
      result.catch(() => {});
      throw new TypeError('vars.parse needs a synchronous schema.');
    }
    if (!result.issues) return result.value;
    const faults = Array.from(result.issues, ({ path, message }) => {
      const step = path?.[0];
      const variable = step === undefined ? undefined : String(typeof step === 'object' ? step.key : step);
      return { variable, text: `${variable ? `Invalid variable "${variable}"` : 'Invalid variables'}: ${message}` };
    });
    const message = faults.slice(0, 5).map(({ text }) => oneLine(text, 300));
    throw new InvalidVarsError(message.join('; '), { variable: faults[0]?.variable });
  }

  toJSON(): Record<string, VarValue> {
    return this.#all(asValue);
  }

  #find(name: string): Capture | undefined {
    return this.captures.find(({ variable }) => variable.name === name);
  }

  #all(read: (capture: Capture) => VarValue): Record<string, VarValue> {
    return Object.fromEntries(this.captures.map((capture) => [capture.variable.name, read(capture)]));
  }
}

function refuse(variable: string, cause: string): never {
  throw new InvalidVarsError(`Invalid variable "${variable}": ${cause}.`, { variable });
}

/** A URI's variable could not be converted. The client gets invalid params, with the variable's name in `data`. */
export class InvalidVarsError extends Error {
  override readonly name = 'InvalidVarsError';
  /** Absent when the fault is not in one variable. */
  readonly variable: string | undefined;

  constructor(message = 'The variables in the URI are not valid.', options?: { variable?: string; cause?: unknown }) {
    super(message, options);
    checkOptions('options of InvalidVarsError', options, { variable: STRING, cause: ANY });
    this.variable = options?.variable;
  }
}
