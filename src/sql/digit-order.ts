// Compares text with a value that is written in digits, in the orders of data/memory/text-order.ts. A collation would
// put 10 before 9, and a double would take two long ids for the same.
import type { Dialect } from './dialects/dialect.ts';
import { list, literal, ownText, type Sql, sql } from './fragment.ts';

const DIGITS = '0123456789';

/** One step of a comparison: the conditions under which a cell is below and above the value. */
type Step = [below: Sql, above: Sql];

/** Whether a cell is a plain decimal, with a digit before its point and no plus sign. */
export function isNumeral(cell: Sql, dialect: Dialect): Sql {
  const first = sql`substr(${dialect.trimmed(sql`trim(${cell})`, 'leading', '-')}, 1, 1)`;
  return sql`(${dialect.numberIn(cell, true)} is not null and not ${isAmong(first, ['+', '.'])})`;
}

/** For a cell that is a plain decimal of any length: -1, 0 or 1 as it is below, at or above `numeral`. Else null. */
export function numeralOrder(cell: Sql, numeral: string, dialect: Dialect): Sql {
  const numberIn = (text: Sql): Sql => dialect.numberIn(text, true);
  const [number, bound] = [numberIn(cell), numberIn(dialect.text(sql`${numeral}`))];
  // Two numerals with one double have one sign, and their digits decide.
  const [whole = '', fraction = ''] = numeral.replace(/^[-0]+/, '').split('.');
  const unsigned = dialect.trimmed(sql`trim(${cell})`, 'leading', '-+0');
  const digits = dialect.trimmed(sql`replace(${unsigned}, '.', '')`, 'trailing', '0');
  const bySize = [
    stepOf(leadingDigits(unsigned, dialect), literal(whole.length)),
    stepOf(digits, dialect.text(sql`${(whole + fraction).replace(/0+$/, '')}`)),
  ];
  const ties = numeral.startsWith('-') ? bySize.map(([below, above]): Step => [above, below]) : bySize;
  return sql`case when ${isNumeral(cell, dialect)} then ${firstDifference([stepOf(number, bound), ...ties])} end`;
}

/**
 * For any cell: -1, 0 or 1 as it is before, at or after `text`, with each run of digits read as a whole number. So 1.10
 * is after 1.9. `text` has only digits, points and minus signs.
 */
export function naturalOrder(cell: Sql, text: string, dialect: Dialect): Sql {
  const steps: Step[] = [];
  let rest = sql`trim(${cell})`;
  for (const token of text.match(/\d+|\D/g) ?? []) {
    const isNumber = /\d/.test(token);
    const first = sql`substr(${rest}, 1, 1)`;
    const expected = isNumber ? DIGITS : token;
    steps.push([isAmong(first, ['', ...signsBefore(expected)]), sql`not ${isAmong(first, [...expected])}`]);
    if (isNumber) {
      const [unpadded, number] = [dialect.trimmed(rest, 'leading', '0'), token.replace(/^0+/, '')];
      steps.push(
        stepOf(leadingDigits(unpadded, dialect), literal(number.length)),
        stepOf(sql`substr(${unpadded}, 1, ${literal(number.length)})`, dialect.text(sql`${number}`)),
      );
    }
    rest = isNumber ? dialect.trimmed(rest, 'leading', DIGITS) : sql`substr(${rest}, 2)`;
  }
  return firstDifference([...steps, stepOf(sql`length(${rest})`, literal(0))]);
}

function stepOf(own: Sql, other: Sql): Step {
  return [sql`${own} < ${other}`, sql`${own} > ${other}`];
}

function firstDifference(steps: readonly Step[]): Sql {
  const cases = steps.map(([below, above]) => sql`when ${below} then -1 when ${above} then 1`);
  return sql`case ${list(cases, ' ')} else 0 end`;
}

/** How many digits the text starts with. */
function leadingDigits(text: Sql, dialect: Dialect): Sql {
  return sql`length(${text}) - length(${dialect.trimmed(text, 'leading', DIGITS)})`;
}

/** They are listed, since each collation has an order of its own for signs. */
function signsBefore(text: string): string[] {
  return [...' !"#$%&\'()*+,-./'].filter((sign) => sign < (text[0] as string));
}

function isAmong(sign: Sql, signs: readonly string[]): Sql {
  return sql`(${sign} in (${list(signs.map(ownText))}))`;
}
