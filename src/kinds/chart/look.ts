// The colours and the font that both engines draw with.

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

/** As many different colours as are asked for. Only the first eight are safe for colour-blind people. */
export function paletteOf({ dark }: Look, length: number): string[] {
  const safe = dark ? DARK_PALETTE : LIGHT_PALETTE;
  const further = (index: number): string =>
    `hsl(${Math.round(265 + index * GOLDEN_ANGLE) % 360}, 55%, ${[dark ? 42 : 34, 74, 55][Math.floor(index / 3) % 3]}%)`;
  return Array.from({ length }, (_, index) => safe[index] ?? further(index - safe.length));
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
