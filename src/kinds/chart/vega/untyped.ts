// What Vega exports and its types leave out.
import type { TimeUnit } from 'vega';

declare module 'vega' {
  export const typeParsers: Record<string, (value: unknown) => unknown>;
  export function randomLCG(seed: number): () => number;
  export function setRandom(next: () => number): void;
  export function bin(settings: object): { start: number; stop: number; step: number };
  export function utcFloor(units: TimeUnit[], step?: number): (date: Date) => Date;
  export function timeUnitSpecifier(units: TimeUnit[], formats: Record<string, string>): string;
}
