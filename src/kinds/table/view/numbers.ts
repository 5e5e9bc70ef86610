import { withSeparators } from '../../../base/text.ts';

const SHORT_NUMBER = /^(-?\d+)(?:\.(\d{1,4}))?$/;

/** Writes a number with `decimals` to four decimals, or with an exponent if it is very large or small. */
export function numberFormatter(
  locale: string | undefined,
): (number: number, decimals: number, grouped: boolean) => string {
  const formats = new Map<string, Intl.NumberFormat>();
  // A frame's first Intl.NumberFormat delays its first paint, and most numbers in English do not need one.
  const english = /^en(-US|-GB)?$/.test(locale ?? '');
  return (number, decimals, useGrouping) => {
    const size = Math.abs(number);
    if (size >= 1e21 || (size > 0 && size < 0.001)) return String(Number(number.toPrecision(4)));
    const [, whole, fraction = ''] = (english && SHORT_NUMBER.exec(String(number))) || [];
    if (whole) {
      const before = useGrouping && size >= 1_000 ? withSeparators(Number(whole)) : whole;
      return decimals > 0 || fraction ? `${before}.${fraction.padEnd(decimals, '0')}` : before;
    }
    const key = `${decimals} ${useGrouping}`;
    const options = { minimumFractionDigits: decimals, maximumFractionDigits: 4, useGrouping };
    if (!formats.has(key)) formats.set(key, new Intl.NumberFormat(locale, options));
    return (formats.get(key) as Intl.NumberFormat).format(number);
  };
}
