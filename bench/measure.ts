import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';

/** Does the work once, or gives its own figure for it. */
type Contender = () => unknown;

function median(values: number[]): number {
  return values.toSorted((one, other) => one - other)[values.length >> 1] as number;
}

/** The least of the values that at least this share of them do not exceed. */
export function percentile(values: number[], share: number): number {
  return values.toSorted((one, other) => one - other)[Math.ceil(share * values.length) - 1] as number;
}

/** Each contender's median over `rounds`. They take turns, in rotating order, so that drift hits all alike. */
export async function interleaved<Name extends string>(
  samplers: Record<Name, () => Promise<number>>,
  rounds: number,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => Promise<number>>(samplers).map(([name, sample]) => ({
    name,
    sample,
    values: [] as number[],
  }));
  // The first round warms up, and is not counted.
  for (let round = 0; round <= rounds; round++) {
    for (const turn of entries.keys()) {
      const { sample, values } = entries[(turn + round) % entries.length] as (typeof entries)[number];
      const value = await sample();
      if (round > 0) values.push(value);
    }
  }
  return Object.fromEntries(entries.map(({ name, values }) => [name, median(values)])) as Record<Name, number>;
}

/** Milliseconds for one run of `work`, averaged over as many as fill `leastMs`. */
export function timed(work: Contender, leastMs = 0): () => Promise<number> {
  return async () => {
    const start = performance.now();
    let runs = 0;
    do {
      const pending = work();
      if (pending instanceof Promise) await pending;
      runs++;
    } while (performance.now() - start < leastMs);
    return (performance.now() - start) / runs;
  };
}

export function duration(ms: number): string {
  return ms < 1 ? `${Number((ms * 1000).toPrecision(3))} µs` : `${Number(ms.toPrecision(3)).toLocaleString('en')} ms`;
}

/** A duration, marked if it is over its target. */
export function within(ms: number, targetMs: number): string {
  return duration(ms) + (ms > targetMs ? ` MISSES ${targetMs} ms` : '');
}

/** A ratio, marked if it is over its target. */
export function ratio(value: number, base: number, target: number = Infinity): string {
  const times = value / base;
  return `${times < 10 ? times.toFixed(2) : Math.round(times).toLocaleString('en')}×${times > target ? ` MISSES ${target}×` : ''}`;
}

export function printTable(title: string, headers: string[], rows: string[][]): void {
  const lines = [headers, headers.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n### ${title}\n\n${lines.join('\n')}`);
}

export function check(fact: boolean, what: string): void {
  if (!fact) throw new Error(`The benchmark is not measuring what it should: ${what}`);
}

/** The heap and the typed arrays, after collecting garbage. */
export function heapUsed(): number {
  globalThis.gc?.();
  globalThis.gc?.();
  const { heapUsed: heap, arrayBuffers } = process.memoryUsage();
  return heap + arrayBuffers;
}

/** Earlier garbage is collected first, so that each pays for its own. */
export function afterGc(work: () => unknown): () => Promise<number> {
  return () => {
    globalThis.gc?.();
    return timed(work)();
  };
}

/** How long `work` takes, and the longest that it keeps this process from anything else. */
export async function longestStall(work: () => Promise<unknown>): Promise<{ ms: number; stall: number }> {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  globalThis.gc?.();
  delays.enable();
  await sleep(5);
  const ms = await timed(work)();
  await sleep(5);
  delays.disable();
  return { ms, stall: delays.max / 1e6 };
}
