import type { Shape } from './shape.ts';

/** Says on each table and JSON value of a shape in which locale its text was written. */
export function writtenIn(shape: Shape, locale: string | undefined): Shape {
  if (locale === undefined || shape.kind === 'code') return shape;
  if (shape.kind !== 'dashboard') return Object.assign({ locale }, shape);
  return { ...shape, components: shape.components.map((part) => writtenIn(part, locale)) };
}
