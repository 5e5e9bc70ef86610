// Reads the XML inside a workbook as a stream of tags, and the table of texts that its sheets share.
import { textBytes } from '../../../../base/own-copy.ts';
import type { Work } from '../../../../base/work.ts';
import { TextList } from '../../../cells/text-list.ts';
import { type Attributes, tagReader } from '../../html/tags.ts';
import type { FileIntake } from '../file-intake.ts';
import { contentsOf, type ZipPart } from './zip.ts';

/** Names come without their prefix, which each writer picks for itself. */
export interface XmlHandler {
  open(name: string, attributes: Attributes): void;
  /** `text` is what stood between this tag and the one before it. */
  close(name: string, text: string): void;
}

/** Far beyond any real workbook, where a cell has at most 32,767 characters. They bound what the parser keeps. */
export const MAX_TEXT_LENGTH = 250_000;
const MAX_DEPTH = 100;
const MAX_ELEMENTS = 200_000;

export function* readXml(part: ZipPart, handler: XmlHandler): Work {
  let [text, depth, sinceTag] = ['', 0, 0];
  const parser = tagReader('xml', {
    open(name, attributes) {
      if (++depth > MAX_DEPTH) throw new Error('its XML nests too deeply');
      text = '';
      sinceTag = 0;
      handler.open(localName(name), attributes);
    },
    text(piece) {
      text += piece;
    },
    close(name) {
      depth--;
      handler.close(localName(name), text);
      text = '';
    },
  });
  const decoder = new TextDecoder('utf-8', { fatal: true });
  for (const piece of contentsOf(part)) {
    if (sinceTag > MAX_TEXT_LENGTH) throw new Error('a text in it is too long');
    const xml = decoder.decode(piece, { stream: true });
    sinceTag += xml.length;
    if (xml) parser.write(xml);
    yield;
  }
  if (depth > 0) throw new Error('its XML ends early');
}

/** The attributes of the elements at these paths, each of a parent's name and a child's, as in `sheets/sheet`. */
export function* elementsAt<const Paths extends string[]>(
  part: ZipPart | undefined,
  ...paths: Paths
): Work<{ [Index in keyof Paths]: Attributes[] }> {
  const found = paths.map((): Attributes[] => []);
  const names: string[] = [];
  const handler: XmlHandler = {
    open(name, attributes) {
      const list = found[paths.indexOf(`${names.at(-1)}/${name}`)];
      names.push(name);
      list?.push(Object.fromEntries(Object.entries(attributes).map(([key, value]) => [localName(key), value])));
      if (list && list.length > MAX_ELEMENTS) throw new Error(`it has too many of <${name}>`);
    },
    close: () => names.pop(),
  };
  if (part) yield* readXml(part, handler);
  return found as { [Index in keyof Paths]: Attributes[] };
}

export function isTrue(value: string | undefined): boolean {
  return value === '1' || value === 'true';
}

function localName(name: string): string {
  return name.length > 2 && name.includes(':') ? name.slice(name.indexOf(':') + 1) : name;
}

/** How a workbook writes a character that XML cannot hold. */
const ESCAPE = /_x([\da-f]{4})_/gi;

/** A workbook's texts by index: first its shared strings, and then those that stand in cells. */
export class WorkbookTexts implements XmlHandler {
  sharedCount = 0;
  readonly #list = new TextList();
  readonly #intake: FileIntake;
  #heapBytes = 0;
  /** The runs of one rich text so far. */
  #runs = '';
  /** Japanese text may have its pronunciation beside it. */
  #isPronunciation = false;

  constructor(intake: FileIntake) {
    this.#intake = intake;
  }

  open(name: string): void {
    if (name === 'rPh') this.#isPronunciation = true;
  }

  close(name: string, text: string): void {
    if (name === 't' && !this.#isPronunciation) this.#runs += text;
    else if (name === 'rPh') this.#isPronunciation = false;
    else if (name === 'si') this.sharedCount = this.add(this.takeRuns()) + 1;
    if (this.#runs.length > MAX_TEXT_LENGTH) throw new Error('a text in it is too long');
  }

  takeRuns(): string {
    const runs = this.#runs;
    this.#runs = '';
    return runs;
  }

  add(written: string): number {
    const text = unescaped(written);
    // The list joins its texts, which saves the header of each.
    this.#heapBytes += textBytes(text) - textBytes('');
    this.#intake.checkText(this.#heapBytes);
    return this.#list.add(text);
  }

  at(index: number): string {
    return this.#list.at(index);
  }
}

export function unescaped(text: string): string {
  return text.includes('_x') ? text.replace(ESCAPE, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))) : text;
}
