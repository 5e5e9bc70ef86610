/** The marks with which the model may have an answer drawn. */
export const SHOWN_MARKS = ['bar', 'line', 'area', 'point', 'rect', 'arc'] as const;
