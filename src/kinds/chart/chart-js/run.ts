// Starts Chart.js on a prepared configuration. The server and the viewer share it.

import { UTCDateMini, utc } from '@date-fns/utc';
import {
  _adapters,
  type BasicPlatform,
  Chart,
  type ChartConfiguration,
  type ChartItem,
  type Plugin,
  registerables,
} from 'chart.js';
import { type JsonObject, objectOf } from '../../../base/json.ts';
import 'chartjs-adapter-date-fns';
import { clockOf } from '../clock.ts';

Chart.register(...registerables);
moveAdapterToUtc();

/** Chart.js writes on the configuration that it is given. */
export function runChartJs(
  canvas: ChartItem,
  { type, data, options }: JsonObject,
  plugins: Plugin[],
  platform?: typeof BasicPlatform,
): Chart {
  const config = {
    type,
    data,
    options: { ...objectOf(options), responsive: false, animation: false },
    plugins,
    platform,
  };
  try {
    return new Chart(canvas, config as unknown as ChartConfiguration);
  } catch (error) {
    // A chart that fails half way is still in Chart.js's list of all charts.
    for (const [id, chart] of Object.entries(Chart.instances))
      if (chart.config.plugins === plugins) delete Chart.instances[id];
    throw error;
  }
}

type Method = (this: unknown, ...args: unknown[]) => unknown;

/** Makes Chart.js read and write every time as a clock in UTC: see ../clock.ts. */
function moveAdapterToUtc(): void {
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
