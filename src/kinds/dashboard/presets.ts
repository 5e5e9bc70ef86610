// The ranges of days that a control for dates offers. Each day is the clock at its start.
import { DAY, dayText, monthsLater, UNITS } from '../../data/values/calendar.ts';
import type { Preset } from './types.ts';

const MONTHS = { month: 1, quarter: 3, year: 12 } as const;
/** Data that ends longer ago than this is history, and "Last 7 days" would find little or nothing in it. */
const RECENT = 3 * DAY;

/** They count back from today, or from the data's last day if that is long past. None keeps all of the data, or none of it. */
export function presetsFor(first: number, last: number, today: number): Preset[] {
  const isCurrent = first <= today && last >= today - RECENT;
  const end = isCurrent ? today : last;
  const spans: [label: string, from: number, to: number][] = isCurrent ? [['Today', today, today]] : [];
  for (const days of [7, 30, 90])
    spans.push([`${isCurrent ? 'Last' : 'Final'} ${days} days`, end - (days - 1) * DAY, end]);
  for (const unit of ['month', 'quarter', 'year'] as const) {
    for (const [back, word] of ['This', 'Last'].entries()) {
      const start = monthsLater(UNITS[unit].keyOf(end), -back * MONTHS[unit]);
      const label = isCurrent ? `${word} ${unit}` : String(UNITS[unit].label(start));
      spans.push([label, start, monthsLater(start, MONTHS[unit]) - DAY]);
    }
  }
  return spans
    .filter(([, from, to]) => from <= last && to >= first && (from > first || to < last))
    .map(([label, from, to]) => ({ label, from: dayText(from), to: dayText(to) }));
}
