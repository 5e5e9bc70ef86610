/** Does `work` once for each object, and keeps the answer for as long as the object lives. */
export function memo<Key extends object, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const answers = new WeakMap<Key, Value>();
  return (key) => {
    if (!answers.has(key)) answers.set(key, work(key));
    return answers.get(key) as Value;
  };
}

/** Makes the value at its first use. A repeated `import()` takes milliseconds under a loader such as tsx. */
export function lazy<Value>(make: () => Value): () => Value {
  let made: Value | undefined;
  return () => (made ??= make());
}
