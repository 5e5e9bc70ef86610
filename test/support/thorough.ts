/**
 * Some test files run twice: briefly in `npm test`, and in full among the interop tests, where this is true. A file
 * that reads it must be listed in test/interop/thorough.interop.test.ts.
 */
export const isThorough = import.meta.env.MODE === 'interop';
