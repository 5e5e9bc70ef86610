// Settles whether a table follows the American convention (1,200.50, and the month first) or the European one
// (1.200,50, and the day first). Numbers and dates are settled apart. One document seldom has both, so what one column
// proves holds for the others.
import { dateHabitsOf, type Origin } from '../values/locale.ts';
import { signsOf } from '../values/write.ts';
import type { Candidate, Choice, Side, Survey } from './survey.ts';

/** Whether cells are so few beside the rest that they are taken for mistakes: 1 among 10, 3 among 30, 8 among 500. */
export function isFew(odd: number, rest: number): boolean {
  return odd <= rest / 10 && odd <= 3 + rest / 100;
}

interface Voter {
  candidate: Candidate | undefined;
  declared: { locale?: string | undefined };
}

/** What a table's locale, its delimiter and its columns together say of its conventions. */
export class Conventions {
  readonly #origin: Origin;
  /** How many columns prove each convention. */
  readonly #votes = { number: { usual: 0, other: 0 }, date: { usual: 0, other: 0 } };

  constructor({ locale, delimiter }: Origin, columns: readonly Voter[] = []) {
    this.#origin = { locale, delimiter };
    for (const { candidate, declared } of columns) {
      // A column that has a locale of its own was written apart from the others.
      const side = candidate && !declared.locale && firmSide(candidate.survey);
      if (side && candidate.family !== 'boolean') this.#votes[candidate.family][side]++;
    }
  }

  /**
   * Chooses the convention of one column. `ownLocale` is one that was declared for this column, which no cell
   * overrules.
   */
  choose({ family, survey }: Candidate, ownLocale?: string): Choice {
    if (family === 'boolean' || !hasConvention(survey)) return { side: 'usual', basis: 'settled' };
    const declared = sideOfLocale(family, ownLocale);
    if (declared) return { side: declared, basis: 'settled' };
    const { onlyUsual, onlyOther, ambiguous } = survey;
    const commoner = onlyOther.cells > onlyUsual.cells ? 'other' : 'usual';
    const [own, second] = provenSides(survey);
    if (second) {
      const conflict = `${onlyUsual.example} and ${onlyOther.example} follow different conventions`;
      return { side: commoner, basis: 'guessed', conflict };
    }

    const table = this.#ofTable(family, firmSide(survey));
    if (!own) {
      if (table.basis === 'settled') return table;
      // The few cells that have only one reading prove nothing, but they can cast doubt.
      const side = table.side ?? (onlyUsual.cells === onlyOther.cells ? undefined : commoner);
      const isContested = side && (!table.side || proofsOf(survey, side === 'usual' ? 'other' : 'usual') > 0);
      return isContested ? { side, basis: 'guessed' } : table;
    }
    if (own === (table.side ?? own)) return { side: own, basis: 'settled' };
    const proofs = proofsOf(survey, own);
    const areMistakes = !firmSide(survey) || (proofs === 1 && ambiguous.cells >= 3);
    if (table.basis === 'settled' && areMistakes) return table;
    return { side: own, basis: proofs >= Math.min(ambiguous.cells, 3) ? 'settled' : 'guessed' };
  }

  /**
   * What the locale, the delimiter and the other columns say. `ownVote` is this column's own, which is taken out of the
   * count.
   */
  #ofTable(family: 'number' | 'date', ownVote?: Side): Choice {
    const { locale, delimiter } = this.#origin;
    const stated = sideOfLocale(family, locale);
    if (stated) return { side: stated, basis: 'settled' };
    const votesFor = (side: Side): number => Math.max(0, this.#votes[family][side] - Number(side === ownVote));
    const [usual, other] = [votesFor('usual'), votesFor('other')];
    const voted = usual === other ? undefined : usual > other ? 'usual' : 'other';
    const isDisputed = usual > 0 && other > 0;
    if (family === 'date') {
      if (usual + other > 0) return { side: voted, basis: isDisputed ? 'guessed' : 'settled' };
      // Those who write a decimal comma do not put the month first.
      return { side: this.#ofTable('number').side === 'other' ? 'other' : undefined, basis: 'guessed' };
    }
    const hinted = delimiter === ';' ? 'other' : delimiter === ',' ? 'usual' : undefined;
    if (isDisputed) return { side: hinted ?? voted ?? 'usual', basis: 'guessed' };
    if (voted && voted === (hinted ?? voted)) return { side: voted, basis: 'settled' };
    const side = voted ?? hinted;
    return side ? { side, basis: side === 'usual' ? 'likely' : 'guessed' } : { side: 'usual', basis: 'default' };
  }
}

/** Whether the rest of the table can make a difference to how this column is read. */
export function dependsOnTable({ survey }: Candidate): boolean {
  return hasConvention(survey) && (survey.ambiguous.cells > 0 || !firmSide(survey));
}

/** Whether any cell reads differently under the two conventions. */
export function hasConvention({ onlyUsual, onlyOther, ambiguous }: Survey): boolean {
  return onlyUsual.cells + onlyOther.cells + ambiguous.cells > 0;
}

function sideOfLocale(family: 'number' | 'date', locale: string | undefined): Side | undefined {
  if (locale === undefined) return undefined;
  if (family === 'number') return signsOf(locale, { numberingSystem: 'latn' }).point === ',' ? 'other' : 'usual';
  // A locale that starts with the year says nothing of a date that ends with it.
  return ({ day: 'other', month: 'usual', year: undefined } as const)[dateHabitsOf(locale).first];
}

function proofsOf({ onlyUsual, onlyOther }: Survey, side: Side): number {
  return (side === 'usual' ? onlyUsual : onlyOther).cells;
}

/** The conventions that more than a few cells prove. A cell that reads both ways weighs half as much against them. */
function provenSides(survey: Survey): Side[] {
  const { onlyUsual, onlyOther, ambiguous } = survey;
  const weight = onlyUsual.cells + onlyOther.cells + ambiguous.cells / 2;
  return (['usual', 'other'] as const).filter((side) => {
    const proofs = proofsOf(survey, side);
    return !isFew(proofs, weight - proofs);
  });
}

/**
 * The convention that a column proves well enough to speak for its table, if any. One fraction among 500 counts is not
 * enough.
 */
function firmSide(survey: Survey): Side | undefined {
  const [side, second] = provenSides(survey);
  if (!side || second) return undefined;
  const proofs = proofsOf(survey, side);
  return isFew(proofs, survey.values.cells - proofs) ? undefined : side;
}
