// The colours and the font that both engines draw with. Each colour is in hex, which any program reads in a saved picture.

/** What a chart takes from the page around it. */
export interface Look {
  dark: boolean;
  font: string;
  text: string;
  muted: string;
  line: string;
  surface: string;
}

// Okabe and Ito's colour-blind-safe set, ordered so that neighbours differ most, with a grey in place of black.
const LIGHT_PALETTE = ['#0072b2', '#e69f00', '#009e73', '#d55e00', '#56b4e9', '#cc79a7', '#6b6e76', '#d9c620'];
const DARK_PALETTE = ['#56b4e9', '#e69f00', '#009e73', '#d55e00', '#0072b2', '#cc79a7', '#b4b7bf', '#f0e442'];

/** The turn that leaves the widest gaps between hues, however many there are. */
const GOLDEN_ANGLE = 137.5;
const SATURATION = 0.55;

/** As many different colours as are asked for. Only the first eight are safe for colour-blind people. */
export function paletteOf({ dark }: Look, length: number): string[] {
  const safe = dark ? DARK_PALETTE : LIGHT_PALETTE;
  const lightnesses = [dark ? 0.42 : 0.34, 0.74, 0.55];
  const further = (index: number): string =>
    colorOfHue(265 + index * GOLDEN_ANGLE, lightnesses[Math.floor(index / 3) % 3] as number);
  return Array.from({ length }, (_, index) => safe[index] ?? further(index - safe.length));
}

/** Red, green and blue are each at their highest around their own hue, and fall off to the opposite one. */
function colorOfHue(degrees: number, lightness: number): string {
  const reach = SATURATION * Math.min(lightness, 1 - lightness);
  const levels = [0, 120, 240].map((own) => {
    const distance = Math.abs(((degrees - own + 540) % 360) - 180);
    return lightness + reach * Math.max(-1, Math.min(1, (90 - distance) / 30));
  });
  return hexOf(levels.map((level) => level * 255));
}

/** Takes red, green and blue, from 0 to 255. */
export function hexOf(levels: readonly number[]): string {
  return `#${levels.map((level) => Math.round(level).toString(16).padStart(2, '0')).join('')}`;
}

/** For a drawing that no page is around. */
export const PLAIN_LOOK: Look = {
  dark: false,
  font: 'sans-serif',
  text: '#1b1b1f',
  muted: '#5b5d66',
  line: '#e3e3e6',
  surface: '#ffffff',
};
