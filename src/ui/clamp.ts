/** Where the bounds cross, as they do for the last index of an empty list, it gives `least`. */
export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
