// Names the parts of a dashboard: by their titles, and for tabs also where they have none.
import type { JsonObject } from '../../../base/json.ts';
import { clip } from '../../../base/text.ts';
import type { AnyContent } from '../../../content/kind.ts';
import { titleOf } from '../../chart/types.ts';

const TITLE_LENGTH = 200;
const NOUNS = new Map([
  ['dashboard', 'Overview'],
  ['json', 'JSON'],
  ['markdown', 'Notes'],
]);

/** It is empty for a part that has none. */
export function titleOfPart(part: AnyContent): string {
  const { title, spec } = part as AnyContent & { title?: string; spec?: JsonObject };
  return title ?? (spec ? titleOf(spec) : '');
}

export function shortTitleOf(part: AnyContent): string {
  return clip(titleOfPart(part), TITLE_LENGTH);
}

/** Tabs that would have the same name are numbered, so that the person and the model can tell them apart. */
export function tabNames(parts: readonly AnyContent[]): string[] {
  const names = parts.map((part) => shortTitleOf(part).trim() || clip(ownHeading(part), TITLE_LENGTH) || nounFor(part));
  const plainNames = new Set(names);
  const lastNumbers = new Map<string, number>();
  const lastIndexes = new Map(names.map((name, index) => [name, index]));
  return names.map((name, index) => {
    if (!lastNumbers.has(name) && lastIndexes.get(name) === index) return name;
    let number = (lastNumbers.get(name) ?? 0) + 1;
    while (plainNames.has(`${name} ${number}`)) number++;
    lastNumbers.set(name, number);
    return `${name} ${number}`;
  });
}

/** What stands for a title in an image, a form or a Markdown text. */
function ownHeading(part: AnyContent): string {
  const { kind, alt, schema, text } = part as AnyContent & { alt?: string; schema?: JsonObject; text?: string };
  const heading = kind === 'markdown' ? /^\s*#{1,6} (.*)/.exec(text ?? '')?.[1]?.replace(/[*`]/g, '') : undefined;
  const found = heading ?? alt ?? schema?.title;
  return typeof found === 'string' ? found.trim() : '';
}

function nounFor({ kind }: AnyContent): string {
  return NOUNS.get(kind) ?? kind.charAt(0).toUpperCase() + kind.slice(1).replace(/[-_]/g, ' ');
}
