// The check of an author's option objects. It runs where they are given, so that a mistake neither waits for the first
// request nor passes unseen. What goes into rich content is read by an `Intake`, which refuses the same keys.
import { describe, isRecord } from './intake.ts';
import { keyFaults, type Strictness } from './known-keys.ts';

/** What one option takes. */
export interface OptionType {
  /** Completes the sentence "It must be …". */
  expected: string;
  accepts(value: unknown): boolean;
  isRequired?: boolean;
  /** A number that it does not accept is out of range, and not of the wrong type. */
  isRange?: boolean;
}

/** The compiler asks for a line for each option, so a new one cannot go unchecked. */
export type OptionTypes<Options> = { readonly [Key in keyof Options]-?: OptionType };

export const BOOLEAN: OptionType = { expected: 'true or false', accepts: (value) => typeof value === 'boolean' };
export const STRING: OptionType = { expected: 'a string', accepts: (value) => typeof value === 'string' };
export const FUNCTION: OptionType = { expected: 'a function', accepts: (value) => typeof value === 'function' };
export const OBJECT: OptionType = { expected: 'an object', accepts: isRecord };
export const STRINGS: OptionType = {
  expected: 'an array of strings',
  accepts: (value) => Array.isArray(value) && value.every(STRING.accepts),
};

export const ARRAY: OptionType = { expected: 'an array', accepts: Array.isArray };
/** For an option whose value is checked where it is read. */
export const ANY: OptionType = { expected: 'any value', accepts: () => true };

export function wholeNumber(least: number): OptionType {
  return {
    expected: least === 1 ? 'a positive whole number' : `a whole number from ${least} up`,
    accepts: (value) => Number.isSafeInteger(value) && (value as number) >= least,
    isRange: true,
  };
}

export function oneOf(choices: readonly string[]): OptionType {
  return { expected: `one of ${choices.join(', ')}`, accepts: (value) => choices.includes(value as string) };
}

export function withMethods(...names: string[]): OptionType {
  return {
    expected: `an object with the methods ${names.join(' and ')}`,
    accepts: (value) => names.every((name) => FUNCTION.accepts(Object(value)[name])),
  };
}

export function required(type: OptionType): OptionType {
  return { ...type, isRequired: true };
}

/**
 * Throws for an unknown key or a wrong type. `undefined` means absent, for the object and for each option.
 */
export function checkOptions<Options extends object>(
  subject: string,
  given: Options | undefined,
  types: OptionTypes<NoInfer<Options>>,
  strictness?: Strictness,
): void {
  const options = given === undefined ? {} : given;
  if (!isRecord(options)) throw new TypeError(`Invalid ${subject}: expected an object, got ${describe(options)}.`);
  const [fault] = keyFaults(options, Object.keys(types), strictness);
  if (fault) throw new TypeError(`Invalid ${subject}: ${fault}`);
  for (const [key, type] of Object.entries<OptionType>(types)) {
    if (options[key] !== undefined || type.isRequired) checkValue(`Invalid ${subject}: ${key}`, options[key], type);
  }
}

/**
 * The options of a constructor of rich content. Their values are left to its `Intake`, to which `null` means absent, as
 * it does in a dict.
 */
export function contentOptions<Options extends object>(
  subject: string,
  given: Options | undefined,
  keys: readonly (keyof Options & string)[],
): Partial<Options> {
  checkOptions<object>(`options of ${subject}`, given ?? {}, Object.fromEntries(keys.map((key) => [key, ANY])));
  return Object.fromEntries(keys.map((key) => [key, given?.[key]])) as Partial<Options>;
}

/** The same check of one value, such as the argument of a builder's method. `name` opens the error's sentence. */
export function checkValue<Value>(name: string, value: Value, type: OptionType): Value {
  if (type.accepts(value)) return value;
  const Fault = type.isRange && typeof value === 'number' ? RangeError : TypeError;
  throw new Fault(`${name} must be ${type.expected}, not ${describe(value)}.`);
}
