/**
 * For each index in `before`, the index of the same thing in `after`. Things with one name pair off in order, but only
 * if there are as many as before, since it cannot otherwise be known which has come or gone.
 */
export function counterparts(before: readonly string[], after: readonly string[]): Map<number, number> {
  const [old, next] = [before, after].map(indexesByName) as [Map<string, number[]>, Map<string, number[]>];
  const pairs = new Map<number, number>();
  for (const [name, indexes] of old) {
    const others = next.get(name);
    if (others?.length === indexes.length)
      for (const [at, index] of indexes.entries()) pairs.set(index, others[at] as number);
  }
  return pairs;
}

function indexesByName(names: readonly string[]): Map<string, number[]> {
  const indexes = new Map<string, number[]>();
  for (const [index, name] of names.entries()) indexes.get(name)?.push(index) ?? indexes.set(name, [index]);
  return indexes;
}
