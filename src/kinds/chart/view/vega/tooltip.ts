import type { TooltipHandler } from 'vega';
import { Handler } from 'vega-tooltip';
import type { Json } from '../../../../base/json.ts';
import { isObject } from '../../../../base/json.ts';
import { clip } from '../../../../base/text.ts';
import { cellText } from '../../../../data/values/text.ts';
import { clamp } from '../../../../ui/clamp.ts';
import { withoutOurKeys } from './records.ts';

export function tooltipHandler(): TooltipHandler {
  const { call } = new Handler({ disableDefaultStyle: true, formatTooltip });
  return (...hovered) => {
    call(...hovered);
    // In a small frame the library finds no corner with room, and goes over the edge.
    const tooltip = document.getElementById('vg-tooltip-element') as HTMLElement;
    const { left, top, width, height } = tooltip.getBoundingClientRect();
    tooltip.style.left = `${clamp(left, 0, innerWidth - width)}px`;
    tooltip.style.top = `${clamp(top, 0, innerHeight - height)}px`;
  };
}

/** The library's own format makes a picture of any field named `image`, and a heading of one named `title`. */
function formatTooltip(value: unknown, escaped: (text: string) => string): string {
  const text = (cell: unknown): string => escaped(clip(cellText(cell as Json), 300));
  if (!isObject(value)) return text(value);
  const rows = Object.entries(withoutOurKeys(value)).map(
    ([key, cell]) => `<tr><td class="key">${text(key)}</td><td>${text(cell)}</td></tr>`,
  );
  return `<table>${rows.join('')}</table>`;
}
