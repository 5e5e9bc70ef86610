// Bytes as an author may give them, and as the protocol carries them.
import { fromUint8Array } from 'js-base64';
import { describe } from './intake.ts';

/** A view of the same memory. `taker` names the function, for the error. */
export function asBytes(value: unknown, taker: string): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  throw new TypeError(`${taker} takes a Uint8Array or an ArrayBuffer, not ${describe(value)}.`);
}

export function toBase64(bytes: Uint8Array): string {
  return fromUint8Array(bytes);
}
