// Finds what the drivers need beyond the project's own dependencies, or says how to get it.
import { createRequire } from 'node:module';
import which from 'which';

const requireOutside = createRequire(new URL('../../interop/outside/', import.meta.url));

export function outsidePackage(name) {
  try {
    return requireOutside(name);
  } catch (cause) {
    throw new Error(`${name} could not be loaded. Run npm run setup:outside.`, { cause });
  }
}

/** The first of `names` that is on PATH. */
export function program(names, debianPackage) {
  const found = names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!found) throw new Error(`No ${names.join(' or ')} is on PATH. Install Debian's package ${debianPackage}.`);
  return found;
}
