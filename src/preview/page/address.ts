// The page's address holds all that the person has chosen, so that a reload or a link brings it back.
import { PROFILES } from '../profiles.ts';
import type { Theme } from './frame.tsx';

const CHOICE_KINDS = ['tool', 'resource', 'template'] as const;

/** What the main panel shows. */
export interface Choice {
  kind: (typeof CHOICE_KINDS)[number];
  /** A tool's name, a resource's URI or a template. */
  id: string;
  /** A tool's arguments as they were typed, or a template's variables as JSON. */
  input?: string | undefined;
  /** Call or read it at once. */
  runs?: boolean;
}

/** The host profile, theme and width. It has only those that were chosen, so the rest keep following the defaults. */
export interface Appearance {
  host?: string;
  theme?: Theme;
  width?: string;
}

const INPUT_KEYS = { tool: 'args', template: 'vars', resource: undefined };
const KEYS = [...CHOICE_KINDS, 'args', 'vars', 'run', 'host', 'theme', 'width', 'token'];
const WIDTH_RANGE = [100, 4_000] as const;
/** Browsers refuse to change the address more than about 100 times in 10 seconds. */
const BURST = { writes: 50, ms: 10_000, laterMs: 300 };

export function readAddress(): { choice: Choice | undefined; appearance: Appearance; faults: string[] } {
  const asked = new URLSearchParams(location.search);
  const faults: string[] = [];
  function checked(key: string, isValid: (value: string) => boolean, expected: string): string | undefined {
    const value = asked.get(key) ?? undefined;
    if (value === undefined || isValid(value)) return value;
    faults.push(`The address has ${key}=${value}, which was left out. It must be ${expected}.`);
    return undefined;
  }
  const [hosts, [least, most]] = [Object.keys(PROFILES), WIDTH_RANGE];
  const appearance = {
    host: checked('host', (host) => hosts.includes(host), `one of ${hosts.join(', ')}`),
    theme: checked('theme', (theme) => theme === 'light' || theme === 'dark', 'light or dark') as Theme | undefined,
    width: checked('width', (width) => +width >= least && +width <= most, `a number from ${least} to ${most}`),
  };
  for (const key of asked.keys())
    if (!KEYS.includes(key)) faults.push(`The address has ${key}, which is none of ${KEYS.join(', ')}.`);
  const kind = CHOICE_KINDS.find((each) => asked.has(each));
  if (asked.has('args') && kind !== 'tool') faults.push('The address has args, but no tool to give them to.');
  const input = asked.get((kind && INPUT_KEYS[kind]) ?? '') ?? undefined;
  return {
    choice: kind && { kind, id: asked.get(kind) ?? '', input, runs: asked.get('run') !== '0' },
    appearance,
    faults,
  };
}

let recentWrites: number[] = [];
let later: ReturnType<typeof setTimeout> | undefined;

export function writeAddress(choice: Choice | undefined, appearance: Appearance): void {
  const inputKey = choice && INPUT_KEYS[choice.kind];
  const values = {
    token: new URLSearchParams(location.search).get('token'),
    ...appearance,
    ...(choice && { [choice.kind]: choice.id }),
    ...(inputKey && { [inputKey]: choice.input, run: choice.runs ? undefined : '0' }),
  };
  const entries = Object.entries(values).filter((entry): entry is [string, string] => typeof entry[1] === 'string');
  const write = (): void => {
    recentWrites.push(performance.now());
    history.replaceState(null, '', `?${new URLSearchParams(entries)}`);
  };
  clearTimeout(later);
  recentWrites = recentWrites.filter((time) => time > performance.now() - BURST.ms);
  if (recentWrites.length < BURST.writes) write();
  else later = setTimeout(write, BURST.laterMs);
}
