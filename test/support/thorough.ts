// A test file that imports this runs twice: briefly in `npm test`, and in full among the interop tests.
// vitest.config.ts finds such files by that import.

export const isThorough = import.meta.env.MODE === 'interop';

/** How many of a property test's rounds to run. A brief run has a fifth of them. */
export const rounds = (all) => (isThorough ? all : Math.ceil(all / 5));
