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

export function paletteOf({ dark }: Look): string[] {
  return dark ? DARK_PALETTE : LIGHT_PALETTE;
}
