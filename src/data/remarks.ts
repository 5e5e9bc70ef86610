// What an answer says about itself, in the same words whichever source gave it.
import { clip, count, oneLine } from '../base/text.ts';
import { type ColumnInfo, typeNoun } from './column-info.ts';
import type { GroupKey } from './query.ts';
import { quotedName, typeClause } from './type-errors.ts';

export function binRemarks({ step, unit }: GroupKey, info: ColumnInfo): string[] {
  return [
    step && `Each step of ${quotedName(info)} is ${step} wide, and has its lower end as its name.`,
    unit && info.type === 'datetime' && info.zone && `Times are in ${info.zone}.`,
    unit === 'week' && 'A week starts on Monday, and has that date as its name.',
  ].filter((remark) => typeof remark === 'string');
}

export function lookalikeRemark(info: ColumnInfo, pair: readonly string[]): string {
  const examples = pair.map((text) => JSON.stringify(clip(text, 30))).join(' and ');
  return `Some groups of ${quotedName(info)} differ only in case, accents or spaces (${examples}).`;
}

export function comparedAsTextRemark(info: ColumnInfo, date: string): string {
  return `${typeClause(info)}, so ${date} was compared as text and not as a date.`;
}

export function skippedRemark(info: ColumnInfo, cells: number, example: string): string {
  const noun = info.type === 'text' ? 'a plain number' : typeNoun(info.type);
  const [verb, lead] = cells === 1 ? ['is', ''] : ['are', 'such as '];
  return `Skipped ${count(cells, 'cell')} of ${quotedName(info)} that ${verb} not ${noun} (${lead}${oneLine(example, 30)}).`;
}
