// The one form in which paths are written: `a.b[0]["odd key"]`. The path of the whole value is empty, and shown as `$`.

/** An object's key, or an array's index. */
export type Step = string | number;

const PLAIN_KEY = /^[\p{L}_][\p{L}\p{N}_-]*$/u;

export function pathTo(parent: string, step: Step): string {
  if (typeof step === 'number' || !PLAIN_KEY.test(step)) return `${parent}[${JSON.stringify(step)}]`;
  return parent === '' ? step : `${parent}.${step}`;
}

export function shownPath(path: string): string {
  return path || '$';
}
