import { Intake } from '../base/intake.ts';
import { runNow } from '../base/work.ts';
import { shapeOf } from '../data/reader/shape-of.ts';

/** The unchecked dict for the argument of `RichContent.auto`. */
export function autoDict(value: unknown, title: string | undefined): object {
  if (value === undefined) new Intake('data').expected('a value', value);
  const isBytes = value instanceof Uint8Array || value instanceof ArrayBuffer;
  const dict = runNow(shapeOf(isBytes ? textIn(value) : value));
  return title == null ? dict : { ...dict, title };
}

function textIn(bytes: Uint8Array | ArrayBuffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return new Intake('data').fail('the bytes are not UTF-8, so decode them first, as with TextDecoder');
  }
}
