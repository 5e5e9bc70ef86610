import { app } from './app.ts';
import type { Description } from './view-props.ts';

const BUDGET = 2_000;
const LEAST_SHARE = 200;
const SETTLE_MS = 150;

const descriptions = new Map<object, Description>();
let timer: ReturnType<typeof setTimeout> | undefined;
let lastSent = '';

/** Tells the model one thing about one part. Each update replaces the last, so it carries them all. */
export function tellModel(topic: object, description: Description | undefined): void {
  if (!descriptions.delete(topic) && !description) return;
  if (description) descriptions.set(topic, description);
  clearTimeout(timer);
  timer = setTimeout(send, SETTLE_MS);
}

async function send(): Promise<void> {
  if (!app.getHostCapabilities()?.updateModelContext) return;
  const turn = timer;
  const text = await shareBudget([...descriptions.values()]);
  if (turn !== timer || text === lastSent) return;
  lastSent = text;
  // The person did not ask for this, so a refusal is not theirs to see.
  app.updateModelContext({ content: [{ type: 'text', text: text || 'Nothing is selected.' }] }).catch(() => {});
}

/** The short ones are told whole, and the others share what they leave. */
async function shareBudget(all: Description[]): Promise<string> {
  const written = await Promise.all(all.map(async (describe) => ({ describe, text: await describe(BUDGET) })));
  const latest = written.filter(({ text }) => text !== '').slice(-BUDGET / LEAST_SHARE);
  let left = BUDGET + 1;
  for (const [index, each] of latest.toSorted((one, other) => one.text.length - other.text.length).entries()) {
    const room = Math.max(LEAST_SHARE, Math.floor(left / (latest.length - index))) - 1;
    if (each.text.length > room) each.text = await each.describe(room);
    left -= each.text.length + 1;
  }
  return latest.map(({ text }) => text).join('\n');
}
