// Titles for the shapes of one result, which may come of several blocks and files.
import { clip } from '../../base/text.ts';
import { MAX_TITLE_LENGTH, type Shape, together } from './shape.ts';

/** The last part of a URI's path. */
export function fileNameIn(uri: string): string {
  const last =
    uri
      .replace(/[?#].*/s, '')
      .split(/[\\/]/)
      .findLast(Boolean) ?? uri;
  try {
    return clip(decodeURIComponent(last), MAX_TITLE_LENGTH);
  } catch {
    return clip(last, MAX_TITLE_LENGTH);
  }
}

/** Each table of a workbook names the file too, since it may come to stand beside those of another. */
export function titledByFile(shape: Shape, name: string): Shape {
  const title = [name, shape.title].filter(Boolean).join(': ');
  if (shape.kind !== 'dashboard') return { ...shape, title };
  return { ...shape, title, components: shape.components.map((part) => titledByFile(part, name)) };
}

/** The parts of a shape with no dashboard among them. A dashboard's title goes before those of its parts. */
export function flatParts(shape: Shape, lead?: string): Shape[] {
  const title = lead && !shape.title?.startsWith(lead) ? [lead, shape.title].filter(Boolean).join(' ') : shape.title;
  return shape.kind === 'dashboard'
    ? shape.components.flatMap((part) => flatParts(part, title))
    : [{ ...shape, title }];
}

/** At least one shape as one, with no dashboard inside another. */
export function asOne(shapes: Shape[]): Shape {
  const [first] = shapes as [Shape];
  if (shapes.length > 1) return together(shapes.flatMap((shape) => flatParts(shape))) as Shape;
  return first.kind === 'dashboard'
    ? { ...first, components: first.components.flatMap((part) => flatParts(part)) }
    : first;
}
