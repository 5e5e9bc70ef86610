import { count, listWithin, oneLine } from '../../../base/text.ts';
import type { Kind } from '../../../content/kind.ts';
import { formatKind, formatMeaning, readFormat } from '../../../data/format.ts';
import { shownAmount } from '../../../data/values/write-number.ts';
import type { MetricInput, MetricsPayload, MetricsViewData } from '../types.ts';

const MAX_METRICS = 10_000;

export const metrics: Kind<MetricsPayload, MetricsViewData> = {
  parse(fields, intake) {
    const figure = (given: unknown): number | string => {
      const value = intake.json(given);
      return typeof value === 'number' || typeof value === 'string'
        ? value
        : intake.expected('a number or a string', given);
    };
    const numberFormat = (given: unknown): Intl.NumberFormatOptions => {
      const format = readFormat(given, intake);
      return formatKind(format) === 'date' ? intake.fail('this format is for dates, and not for numbers') : format;
    };
    const metric = (item: unknown): MetricInput =>
      intake.object(item, (given) => ({
        label: intake.required(given, 'label', intake.label),
        value: intake.required(given, 'value', figure),
        ...intake.optional(given, 'unit', intake.string),
        ...intake.optional(given, 'delta', figure),
        ...intake.optional(given, 'format', numberFormat),
      }));
    return {
      items: intake.required(fields, 'items', (value) => intake.boundedList(value, MAX_METRICS, 'item', metric)),
    };
  },

  summarize: ({ items }, room) =>
    listWithin(`Metrics: ${count(items.length, 'item')}.`, items, room, ({ label, value, unit, delta, format }) => {
      const meaning = format && formatMeaning(format);
      const change =
        delta === undefined ? '' : ` (change: ${typeof delta === 'number' && delta > 0 ? '+' : ''}${say(delta)})`;
      return `- ${oneLine(label, 80)}: ${say(value)}${unit ? ` ${oneLine(unit, 20)}` : ''}${change}${meaning ? ` [${meaning}]` : ''}`;
    }),

  grid: ({ items }) => ({
    headers: ['label', 'value', 'unit', 'delta'],
    rows: items.map(({ label, value, unit, delta }) => [label, value, unit ?? null, delta ?? null]),
  }),

  view: ({ items }) => ({ items }),
};

function say(figure: number | string): string {
  return typeof figure === 'number' ? String(shownAmount(figure)) : oneLine(figure, 80);
}
