// The options of `pngRenderer`. They stand apart so that its types do not need the optional renderer.

export interface PngOptions {
  /** Font files to draw text with, for machines that have none installed. */
  fontFiles?: readonly string[];
  /** Default: the first that is installed of some common sans-serif fonts. */
  fontFamily?: string;
}
