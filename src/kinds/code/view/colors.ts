// A terminal's colours were chosen for some other background, so each is moved until it can be read on ours.
import type { Look, Rgb } from '../types.ts';

/** A little worse than the page's own, to leave room for a host's theme and a row's tint. */
const LIGHT_SURFACE: Rgb = [232, 232, 232];
const DARK_SURFACE: Rgb = [58, 58, 58];
const BLACK: Rgb = [0, 0, 0];
const LEAST_CONTRAST = 4.5;
/** Above this luminance, black stands out more than white does. */
const MIDDLE_LUMINANCE = 0.179;

export function colorStyle({ color, background }: Look): Record<string, string> | undefined {
  if (background) {
    const unstated: Rgb = luminance(background) > MIDDLE_LUMINANCE ? BLACK : [255, 255, 255];
    return { color: css(legible(color ?? unstated, background)), background: css(background) };
  }
  return color && { color: `light-dark(${css(legible(color, LIGHT_SURFACE))}, ${css(legible(color, DARK_SURFACE))})` };
}

function legible(color: Rgb, background: Rgb): Rgb {
  const behind = luminance(background);
  const extreme = behind > MIDDLE_LUMINANCE ? 0 : 255;
  for (let step = 0; ; step++) {
    const mixed = color.map((channel) => Math.round(channel + ((extreme - channel) * step) / 20)) as Rgb;
    const ratio = (luminance(mixed) + 0.05) / (behind + 0.05);
    if (step === 20 || Math.max(ratio, 1 / ratio) >= LEAST_CONTRAST) return mixed;
  }
}

/** As WCAG defines it. */
function luminance([red, green, blue]: Rgb): number {
  const linear = (channel: number): number =>
    channel <= 10 ? channel / 3294.6 : ((channel / 255 + 0.055) / 1.055) ** 2.4;
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}

function css(color: Rgb): string {
  return `rgb(${color.join(' ')})`;
}
