import { type ColumnDisplay, type ColumnInfo, type Format, isTemporal } from './column-info.ts';
import { formatKind } from './format.ts';

/** A column with what its author declared. A format that does not suit the type that the cells have is dropped. */
export function withDisplay(info: ColumnInfo, { format, ...rest }: ColumnDisplay): ColumnInfo {
  const kind = info.type === 'number' ? 'number' : isTemporal(info) ? 'date' : undefined;
  const suits = format && kind && (formatKind(format) ?? kind) === kind;
  return { ...info, ...rest, ...(suits && { format: info.unit === '%' ? unscaled(format) : format }) };
}

/** A cell of `12%` has the amount 12, which the style `percent` would write as 1,200%. */
function unscaled(format: Intl.NumberFormatOptions): Format {
  return format.style === 'percent' ? { ...format, style: 'unit', unit: 'percent' } : format;
}
