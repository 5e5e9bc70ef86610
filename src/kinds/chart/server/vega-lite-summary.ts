import type { Json, JsonObject } from '../../../base/json.ts';
import { objectOf, stringOf } from '../../../base/json.ts';
import { count, heading, listWithin, oneLine } from '../../../base/text.ts';
import type { Zones } from '../../../data/column-info.ts';
import { describeCells } from '../../../data/memory/describe-cells.ts';
import { cellText, isBlank } from '../../../data/values/text.ts';
import { titleOf } from '../types.ts';
import { fieldOf, type Unit, unitsOf } from '../vega/units.ts';
import { extremes, numberOf } from './extremes.ts';

const UNPLOTTED = ['tooltip', 'href', 'description', 'order', 'key', 'url'];

const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0);
const AGGREGATES = new Map<unknown, (amounts: number[], records: number) => number>([
  ['count', (_, records) => records],
  ['sum', sum],
  ['mean', (amounts) => sum(amounts) / amounts.length],
  ['average', (amounts) => sum(amounts) / amounts.length],
  ['min', (amounts) => amounts.reduce((least, amount) => Math.min(least, amount), Infinity)],
  ['max', (amounts) => amounts.reduce((most, amount) => Math.max(most, amount), -Infinity)],
]);

interface Channel extends JsonObject {
  name: string;
  field: string;
}

export function summarizeVegaLite(spec: JsonObject, room: number, zones: Zones): string {
  const units = unitsOf(spec);
  const about = stringOf(spec.description);
  const first = `${heading('Chart', titleOf(spec))}${units.length > 1 ? ` with ${units.length} layers or panels` : ''}.${about ? ` ${oneLine(about, 200)}` : ''}`;
  const share = Math.max(Math.min(300, room - first.length - 1), Math.floor((room - first.length) / units.length) - 1);
  return listWithin(first, units, room, (unit) => {
    const channels = channelsOf(unit);
    const marks = `${oneLine(unit.mark, 20)} marks from ${count(unit.records.length, 'record')}${unit.transformed ? ', described before their transforms' : ''}:`;
    return listWithin(marks, channels, share, (channel) => {
      const facts = channelFacts(channel, channels, unit, zones);
      return `- ${oneLine(channel.name, 20)}: ${plotted(channel)}${facts ? `, ${facts}` : ''}`;
    });
  });
}

function channelsOf({ encoding }: Unit): Channel[] {
  return Object.entries(encoding).flatMap(([name, given]) => {
    const channel = { ...objectOf(objectOf(given).condition), ...objectOf(given) };
    const field = stringOf(channel.field) ?? '';
    return (field || channel.aggregate) && !UNPLOTTED.includes(name) ? [{ ...channel, name, field }] : [];
  });
}

function plotted({ field, aggregate, timeUnit, bin }: Channel): string {
  const steps = [stringOf(aggregate), stringOf(timeUnit), bin ? 'bins' : undefined, field || 'records'];
  return oneLine(steps.filter(Boolean).join(' of '), 80);
}

function channelFacts(
  channel: Channel,
  channels: Channel[],
  { records, transformed }: Unit,
  zones: Zones,
): string | undefined {
  const cell = (record: JsonObject): Json | undefined => fieldOf(record, channel.field);
  const others = channels.filter((other) => other.field !== channel.field && !other.aggregate);
  const label = (record: JsonObject): string =>
    [...new Set(others.map(({ field }) => field))]
      .map((field) => cellText(fieldOf(record, field)))
      .filter(Boolean)
      .join(', ');
  const aggregate = AGGREGATES.get(channel.aggregate);
  if (aggregate && !transformed && !others.some(({ bin, timeUnit }) => bin || timeUnit)) {
    const groups = new Map<string, number[]>();
    for (const record of records) {
      const key = label(record);
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)?.push(numberOf(cell(record)));
    }
    const total = ([, amounts]: [string, number[]]): number =>
      aggregate(amounts.filter(Number.isFinite), amounts.length);
    return extremes([...groups], total, ([key]) => key);
  }
  if (records.every((record) => isBlank(cellText(cell(record))))) return undefined;
  if (channel.type === 'quantitative' && !channel.aggregate) return extremes(records, cell, label);
  const profile = describeCells(
    records.map((record) => cell(record) ?? null),
    zones,
  );
  return channel.aggregate ? `single values ${profile}` : profile;
}
