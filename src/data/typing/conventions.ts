// Settles whether a table follows the American convention (1,200.50, and the month first) or the European one
// (1.200,50, and the day first). Numbers and dates are settled apart. One document seldom has both, so what one column
// proves holds for the others.
import { dateHabitsOf, type Origin } from '../values/locale.ts';
import { signsOf } from '../values/write.ts';
import type { Candidate, Choice, Convention, Survey } from './survey.ts';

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
  readonly #votes = { number: { american: 0, european: 0 }, date: { american: 0, european: 0 } };

  constructor({ locale, delimiter }: Origin, columns: readonly Voter[]) {
    this.#origin = { locale, delimiter };
    for (const { candidate, declared } of columns) {
      // A column that has a locale of its own was written apart from the others.
      const convention = candidate && !declared.locale && firmConvention(candidate.survey);
      if (convention && candidate.family !== 'boolean') this.#votes[candidate.family][convention]++;
    }
  }

  /**
   * Chooses the convention of one column. `ownLocale` is one that was declared for this column, which no cell
   * overrules.
   */
  choose({ family, survey }: Candidate, ownLocale?: string): Choice {
    if (family === 'boolean' || !hasConvention(survey)) return { convention: 'american', basis: 'settled' };
    const declared = conventionOfLocale(family, ownLocale);
    if (declared) return { convention: declared, basis: 'settled' };
    const { onlyAmerican, onlyEuropean, ambiguous } = survey;
    const commoner = onlyEuropean.cells > onlyAmerican.cells ? 'european' : 'american';
    const [own, second] = provenConventions(survey);
    if (second) {
      const conflict = `${onlyAmerican.example} and ${onlyEuropean.example} follow different conventions`;
      return { convention: commoner, basis: 'guessed', conflict };
    }

    const table = this.#ofTable(family, firmConvention(survey));
    if (!own) {
      if (table.basis === 'settled') return table;
      // The few cells that have only one reading prove nothing, but they can cast doubt.
      const convention = table.convention ?? (onlyAmerican.cells === onlyEuropean.cells ? undefined : commoner);
      const isContested =
        convention && (!table.convention || proofsOf(survey, convention === 'american' ? 'european' : 'american') > 0);
      return isContested ? { convention, basis: 'guessed' } : table;
    }
    if (own === (table.convention ?? own)) return { convention: own, basis: 'settled' };
    const proofs = proofsOf(survey, own);
    const areMistakes = !firmConvention(survey) || (proofs === 1 && ambiguous.cells >= 3);
    if (table.basis === 'settled' && areMistakes) return table;
    return { convention: own, basis: proofs >= Math.min(ambiguous.cells, 3) ? 'settled' : 'guessed' };
  }

  /**
   * What the locale, the delimiter and the other columns say. `ownVote` is this column's own, which is taken out of the
   * count.
   */
  #ofTable(family: 'number' | 'date', ownVote?: Convention): Choice {
    const { locale, delimiter } = this.#origin;
    const stated = conventionOfLocale(family, locale);
    if (stated) return { convention: stated, basis: 'settled' };
    const votesFor = (convention: Convention): number =>
      Math.max(0, this.#votes[family][convention] - Number(convention === ownVote));
    const [american, european] = [votesFor('american'), votesFor('european')];
    const voted = american === european ? undefined : american > european ? 'american' : 'european';
    const isDisputed = american > 0 && european > 0;
    if (family === 'date') {
      if (american + european > 0) return { convention: voted, basis: isDisputed ? 'guessed' : 'settled' };
      // Those who write a decimal comma do not put the month first.
      return {
        convention: this.#ofTable('number').convention === 'european' ? 'european' : undefined,
        basis: 'guessed',
      };
    }
    const hinted = delimiter === ';' ? 'european' : delimiter === ',' ? 'american' : undefined;
    if (isDisputed) return { convention: hinted ?? voted ?? 'american', basis: 'guessed' };
    if (voted && voted === (hinted ?? voted)) return { convention: voted, basis: 'settled' };
    const convention = voted ?? hinted;
    return convention
      ? { convention, basis: convention === 'american' ? 'likely' : 'guessed' }
      : { convention: 'american', basis: 'default' };
  }
}

/** Whether any cell reads differently under the two conventions. */
export function hasConvention({ onlyAmerican, onlyEuropean, ambiguous }: Survey): boolean {
  return onlyAmerican.cells + onlyEuropean.cells + ambiguous.cells > 0;
}

function conventionOfLocale(family: 'number' | 'date', locale: string | undefined): Convention | undefined {
  if (locale === undefined) return undefined;
  if (family === 'number') return signsOf(locale, { numberingSystem: 'latn' }).point === ',' ? 'european' : 'american';
  // A locale that starts with the year says nothing of a date that ends with it.
  return ({ day: 'european', month: 'american', year: undefined } as const)[dateHabitsOf(locale).first];
}

function proofsOf({ onlyAmerican, onlyEuropean }: Survey, convention: Convention): number {
  return (convention === 'american' ? onlyAmerican : onlyEuropean).cells;
}

/** The conventions that more than a few cells prove. A cell that reads both ways weighs half as much against them. */
function provenConventions(survey: Survey): Convention[] {
  const { onlyAmerican, onlyEuropean, ambiguous } = survey;
  const weight = onlyAmerican.cells + onlyEuropean.cells + ambiguous.cells / 2;
  return (['american', 'european'] as const).filter((convention) => {
    const proofs = proofsOf(survey, convention);
    return !isFew(proofs, weight - proofs);
  });
}

/**
 * The convention that a column proves well enough to speak for its table, if any. One fraction among 500 counts is not
 * enough.
 */
function firmConvention(survey: Survey): Convention | undefined {
  const [convention, second] = provenConventions(survey);
  if (!convention || second) return undefined;
  const proofs = proofsOf(survey, convention);
  return isFew(proofs, survey.values.cells - proofs) ? undefined : convention;
}
