// Keeps the model told of what happens in the view. Each part has its own notes, and they share a budget.
import { sleep } from './async.ts';
import { app } from './host.ts';
import type { Description } from './view-props.ts';

const BUDGET = 2_000;
const LEAST_SHARE = 200;
const MOST_NOTES = BUDGET / LEAST_SHARE;
const SETTLE_MS = 150;

/** `filters` are those of linked parts, and `marks` and `figures` what charts and metrics show under them. */
type Subject = 'refreshes' | 'runs' | 'place' | 'filters' | 'marks' | 'figures' | 'choices';

/**
 * Each list of subjects has a budget of its own, so that a busy view cannot crowd out a selection. Where a list has too
 * many notes, those of its first subjects go first.
 */
const LISTS: Subject[][] = [['refreshes', 'runs', 'place', 'figures', 'filters'], ['marks'], ['choices']];

const told = Object.fromEntries(LISTS.flat().map((subject) => [subject, new Map()])) as Record<
  Subject,
  Map<object, { describe: Description; time: number }>
>;
let changes = 0;
let isSending = false;
let lastSent = '';

/** Tells the model one thing about one topic. Each update replaces the last, so it carries them all, by their `time`. */
export function tellModel(subject: Subject, topic: object, description: Description | undefined, time = 0): void {
  if (!told[subject].delete(topic) && !description) return;
  if (description) told[subject].set(topic, { describe: description, time });
  changes++;
  if (!isSending) void sendAll();
}

/** It does not wait for changes to stop, since those of a live view may never do so. */
async function sendAll(): Promise<void> {
  isSending = true;
  for (let sent = -1; sent !== changes; ) {
    await sleep(SETTLE_MS);
    sent = changes;
    // The person did not ask for this, so a refusal is not theirs to see.
    await send().catch(() => {});
  }
  isSending = false;
}

async function send(): Promise<void> {
  if (!app.getHostCapabilities()?.updateModelContext) return;
  const inOrder = (subject: Subject): Description[] =>
    [...told[subject].values()].sort((one, other) => one.time - other.time).map(({ describe }) => describe);
  const lists = LISTS.map((subjects) => subjects.flatMap(inOrder));
  const text = (await Promise.all(lists.map(shareBudget))).filter(Boolean).join('\n');
  if (text === lastSent) return;
  lastSent = text;
  app.updateModelContext({ content: [{ type: 'text', text: text || 'Nothing is selected.' }] }).catch(() => {});
}

/** The short ones are told whole, and the others share what they leave. */
async function shareBudget(all: Description[]): Promise<string> {
  const written = await Promise.all(all.map(async (describe) => ({ describe, text: await describe(BUDGET) })));
  const said = written.filter(({ text }) => text !== '');
  const latest = said.length > MOST_NOTES ? said.slice(1 - MOST_NOTES) : said;
  const omitted = said.length - latest.length;
  const lead =
    omitted > 0 ? [`${omitted} more notes like the following did not fit, so other parts have changed too.`] : [];
  let left = BUDGET + 1 - (lead[0] ? lead[0].length + 1 : 0);
  for (const [index, each] of latest.toSorted((one, other) => one.text.length - other.text.length).entries()) {
    const room = Math.max(LEAST_SHARE, Math.floor(left / (latest.length - index))) - 1;
    if (each.text.length > room) each.text = await each.describe(room);
    left -= each.text.length + 1;
  }
  return [...lead, ...latest.map(({ text }) => text)].join('\n');
}
