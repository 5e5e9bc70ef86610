// Makes Chart.js read and write every time as a clock in UTC: see ../clock.ts.
import { UTCDateMini, utc } from '@date-fns/utc';
import { _adapters } from 'chart.js';
import 'chartjs-adapter-date-fns';
import { clockOf } from '../clock.ts';

type Method = (this: unknown, ...args: unknown[]) => unknown;

export function moveAdapterToUtc(): void {
  const prototype: object = Reflect.get(_adapters._date, 'prototype');
  const local: Record<string, Method> = Object.create(null, Object.getOwnPropertyDescriptors(prototype));
  // date-fns works in the zone of the date that it is given.
  const inUtc = (name: string, times: number): Method =>
    function (...args) {
      return local[name]?.apply(
        this,
        args.map((arg, at) => (at < times ? new UTCDateMini(Number(arg)) : arg)),
      );
    };
  _adapters._date.override({
    ...Object.fromEntries(['format', 'add', 'startOf', 'endOf'].map((name) => [name, inUtc(name, 1)])),
    diff: inUtc('diff', 2),
    parse(value: unknown, pattern: unknown) {
      const clock = pattern ? local.parse?.call({ options: { in: utc } }, value, pattern) : clockOf(value ?? null);
      return Number.isFinite(clock) ? clock : null;
    },
  } as never);
}
