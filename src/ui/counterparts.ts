// Pairs the things in a list with those in the list that a refresh has put in its place.
/**
 * For each index in `before`, the index of the same thing in `after`. Things with one name pair off in order, but only
 * if there are as many as before, since it cannot otherwise be known which has come or gone.
 */
export function counterparts(before: readonly string[], after: readonly string[]): Map<number, number> {
  const next = indexesByName(after);
  const pairs = new Map<number, number>();
  for (const [name, indexes] of indexesByName(before)) {
    const others = next.get(name);
    if (others?.length === indexes.length)
      for (const [at, index] of indexes.entries()) pairs.set(index, others[at] as number);
  }
  return pairs;
}

export function indexesByName(names: readonly string[]): Map<string, number[]> {
  const indexes = new Map<string, number[]>();
  for (const [index, name] of names.entries()) {
    const known = indexes.get(name);
    if (known) known.push(index);
    else indexes.set(name, [index]);
  }
  return indexes;
}

/** As `counterparts`, for only the things that nothing else shares a name with. */
export function soleCounterparts(before: readonly string[], after: readonly string[]): Map<number, number> {
  const uses = indexesByName(before);
  return new Map([...counterparts(before, after)].filter(([from]) => uses.get(before[from] as string)?.length === 1));
}

/** Keys for drawing a list, by which the focus stays with a thing when others come and go. */
export function keysOf(names: readonly string[]): string[] {
  const uses = new Map<string, number>();
  return names.map((name) => {
    const nth = (uses.get(name) ?? 0) + 1;
    uses.set(name, nth);
    return `${nth} ${name}`;
  });
}

/** A title without the counts and remarks that may change with each refresh, as in `Jobs (3 late)`. */
export function stemOf(title: string): string {
  return title.replace(/\([^()]*\)|[\d.,%\s]+/g, '');
}
