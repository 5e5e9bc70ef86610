// Settles the zones that a new result is shown in: the one that its server was given, and that of the process, in which
// an author's `Date` for a plain day was most likely made.
import { describe } from '../base/intake.ts';
import type { Zones } from '../data/column-info.ts';
import { zoneNamed } from '../data/values/calendar.ts';

/** Checks the `timeZone` option at once, and gives a function for the zones of a new result. */
export function zonesFor(option: string | undefined): () => Zones {
  const chosen = option === undefined ? undefined : knownZone(option);
  if (option !== undefined && !chosen) {
    throw new RangeError(`timeZone must be a name such as "Europe/Berlin" or "UTC", not ${describe(option)}.`);
  }
  return () => {
    const own = knownZone(undefined) ?? 'UTC';
    return !chosen || chosen === own ? { timeZone: own } : { timeZone: chosen, processTimeZone: own };
  };
}

/** With no name, the process's zone. A system may report one that `Intl` does not take back. */
function knownZone(name: string | undefined): string | undefined {
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions();
    if (timeZone) zoneNamed(timeZone);
    // `Intl` gives old names for some zones, such as Asia/Calcutta.
    return name && name.toLowerCase() !== timeZone.toLowerCase() ? name : timeZone;
  } catch {
    return undefined;
  }
}
