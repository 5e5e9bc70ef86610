import { type ColumnDisplay, type ColumnInfo, type Format, isTemporal } from './column-info.ts';
import { currencySign, formatKind } from './format.ts';
import { isSameUnit } from './values/numbers.ts';

/** A column with what its author declared. A format that would misstate what the cells say is dropped. */
export function withDisplay(info: ColumnInfo, { format, ...rest }: ColumnDisplay): ColumnInfo {
  const { type, unit } = info;
  const kind = type === 'number' ? 'number' : isTemporal(info) ? 'date' : undefined;
  if (!format || !kind || (formatKind(format) ?? kind) !== kind) return { ...info, ...rest };
  if (!unit) return { ...info, ...rest, format };
  if (fitsUnit(format, unit)) return { ...info, ...rest, format: unscaled(format) };
  const doubts = [info.doubt, `its format is not for ${unit}, and is not applied`];
  return { ...info, ...rest, doubt: doubts.filter(Boolean).join('; ') };
}

function fitsUnit(format: Intl.NumberFormatOptions, unit: string): boolean {
  const { style = 'decimal', currency = '' } = format;
  if (style !== 'currency')
    return style === 'decimal' || (unit === '%') === (style === 'percent' || format.unit === 'percent');
  const signs = (['symbol', 'narrowSymbol', 'code'] as const).map((display) => currencySign(currency, display));
  return signs.some((sign) => isSameUnit(sign, unit));
}

/** A cell of `12%` has the amount 12, which the style `percent` would write as 1,200%. */
function unscaled(format: Intl.NumberFormatOptions): Format {
  return format.style === 'percent' ? { ...format, style: 'unit', unit: 'percent' } : format;
}
