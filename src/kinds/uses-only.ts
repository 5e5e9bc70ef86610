import type { Fields } from '../base/intake.ts';

/**
 * Whether the model's request uses no argument but these. Some models send every argument, with an empty value in those
 * that they do not mean, so an empty one does not count.
 */
export function usesOnly(request: Fields, keys: readonly string[]): boolean {
  const isEmpty = (value: unknown): boolean => (Array.isArray(value) ? value.length === 0 : !value);
  return Object.entries(request).every(([key, value]) => keys.includes(key) || isEmpty(value));
}
