// The server's half of metrics, which are figures with labels, and may have a change or a maximum.
import { count, listWithin, oneLine } from '../../../base/text.ts';
import type { Kind } from '../../../content/kind.ts';
import { formatKind, formatMeaning, readFormat } from '../../../data/format.ts';
import { shownNumber } from '../../../data/values/write.ts';
import { type MetricInput, type MetricsPayload, type MetricsViewData, percentDone } from '../types.ts';

const MAX_METRICS = 10_000;
const METRIC_KEYS = ['label', 'value', 'max', 'unit', 'delta', 'format'];

export const metrics: Kind<MetricsPayload, MetricsViewData> = {
  keys: ['items'],
  parse(fields, intake) {
    const figure = (given: unknown): number | string => {
      const value = intake.json(given);
      return typeof value === 'number' || typeof value === 'string'
        ? value
        : intake.expected('a number or a string', given);
    };
    const most = (given: unknown): number => {
      const value = intake.json(given);
      return typeof value === 'number' && value >= 0 ? value : intake.expected('a number of 0 or more', given);
    };
    const numberFormat = (given: unknown): Intl.NumberFormatOptions => {
      const format = readFormat(given, intake);
      return formatKind(format) === 'date' ? intake.fail('this format is for dates, and not for numbers') : format;
    };
    const metric = (item: unknown): MetricInput =>
      intake.item(item, METRIC_KEYS, (given) => ({
        label: intake.required(given, 'label', intake.label),
        value: intake.required(given, 'value', figure),
        ...intake.optional(given, 'max', most),
        ...intake.optional(given, 'unit', intake.string),
        ...intake.optional(given, 'delta', figure),
        ...intake.optional(given, 'format', numberFormat),
      }));
    return {
      items: intake.required(fields, 'items', (value) => intake.boundedList(value, MAX_METRICS, 'item', metric)),
    };
  },

  summarize: ({ items }, room) =>
    listWithin(`Metrics: ${count(items.length, 'item')}.`, items, room, (item) => {
      const { label, value, max, unit, delta, format } = item;
      const percent = percentDone(item);
      const figure = [
        say(value),
        max !== undefined && `of ${say(max)}`,
        unit && oneLine(unit, 20),
        percent !== undefined && `(${percent}%)`,
      ];
      const meaning = format && formatMeaning(format);
      const change =
        delta === undefined ? '' : ` (change: ${typeof delta === 'number' && delta > 0 ? '+' : ''}${say(delta)})`;
      return `- ${oneLine(label, 80)}: ${figure.filter(Boolean).join(' ')}${change}${meaning ? ` [${meaning}]` : ''}`;
    }),

  grid({ items }) {
    const hasMax = items.some(({ max }) => max !== undefined);
    const headers = ['label', 'value', 'unit', 'delta', ...(hasMax ? ['max' as const] : [])] as const;
    return { headers: [...headers], rows: items.map((item) => headers.map((key) => item[key] ?? null)) };
  },

  view: ({ items }) => ({ items }),
};

function say(figure: number | string): string {
  return typeof figure === 'number' ? String(shownNumber(figure)) : oneLine(figure, 80);
}
