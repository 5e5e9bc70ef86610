// Hashes and random names. The secure hash gives no answer at once, so there is a quick one too.

export async function sha256Hex(text: string): Promise<string> {
  return toHex(new Uint8Array(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text))));
}

/** Two digits for each byte, which nobody can guess. */
export function randomHex(bytes: number): string {
  return toHex(crypto.getRandomValues(new Uint8Array(bytes)));
}

export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** 52 bits that stand for a text, from two multiplicative hashes. It is quick, and keeps no secret. */
export function digestOf(text: string): number {
  let [high, low] = [1, 2];
  for (let index = 0; index < text.length; index++) {
    high = Math.imul((high ^ (high >>> 15)) + text.charCodeAt(index), 0x9e3779b1);
    low = Math.imul((low ^ (low >>> 13)) + text.charCodeAt(index), 0x85ebca6b);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}
