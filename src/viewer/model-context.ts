import { clip } from '../base/text.ts';
import { app } from '../ui/app.ts';

const BUDGET = 2_000;
const LEAST_SHARE = 200;
const SETTLE_MS = 150;

const descriptions = new Map<object, string>();
let timer: ReturnType<typeof setTimeout> | undefined;

/** Tells the model what is selected in one part. Each update replaces the last, so it carries every part's. */
export function describeSelection(part: object, description: string | undefined): void {
  if (descriptions.get(part) === description) return;
  descriptions.delete(part);
  if (description !== undefined) descriptions.set(part, description);
  clearTimeout(timer);
  timer = setTimeout(send, SETTLE_MS);
}

function send(): void {
  if (!app.getHostCapabilities()?.updateModelContext) return;
  const latest = [...descriptions.values()].slice(-BUDGET / LEAST_SHARE);
  const text = latest.map((description) => clip(description, Math.floor(BUDGET / latest.length) - 1)).join('\n');
  // The person did not ask for this, so a refusal is not theirs to see.
  app.updateModelContext({ content: [{ type: 'text', text: text || 'Nothing is selected.' }] }).catch(() => {});
}
