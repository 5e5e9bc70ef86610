/** 52 bits that stand for a text, from two multiplicative hashes. It is quick, and keeps no secret. */
export function digestOf(text: string): number {
  let [high, low] = [1, 2];
  for (let index = 0; index < text.length; index++) {
    high = Math.imul((high ^ (high >>> 15)) + text.charCodeAt(index), 0x9e3779b1);
    low = Math.imul((low ^ (low >>> 13)) + text.charCodeAt(index), 0x85ebca6b);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}
