import { textBytes } from '../../../../base/own-copy.ts';
import { TextList } from '../../../cells/text-list.ts';
import type { FileIntake } from '../file-intake.ts';
import { MAX_TEXT_LENGTH, type XmlHandler } from './xml.ts';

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
