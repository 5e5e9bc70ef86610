import { describe, type Intake } from '../../base/intake.ts';
import { MIB } from '../../base/limits.ts';
import type { Work } from '../../base/work.ts';

const BYTES_PER_STEP = MIB / 4;

/** Bytes as text, in the encoding that was named or else UTF-8. Nothing is guessed and no character is replaced. */
export function* decode(bytes: Uint8Array, encoding: string | undefined, intake: Intake): Work<string> {
  const decoder = decoderFor(encoding, intake);
  let text = '';
  try {
    for (let at = 0; at < bytes.length; at += BYTES_PER_STEP) {
      const end = at + BYTES_PER_STEP;
      text += decoder.decode(bytes.subarray(at, end), { stream: true });
      yield;
    }
    return text + decoder.decode();
  } catch {
    return intake.fail(`it is not ${decoder.encoding.toUpperCase()} text. Pass its encoding, such as "windows-1252"`);
  }
}

function decoderFor(encoding: string | undefined, intake: Intake): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    return intake.fail(`the encoding ${describe(encoding)} is unknown. Use a name such as "windows-1252"`);
  }
}
