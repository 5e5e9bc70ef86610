/** Does `work` once for each object, and keeps the answer for as long as the object lives. */
export function memo<Key extends object, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const answers = new WeakMap<Key, Value>();
  return (key) => {
    if (!answers.has(key)) answers.set(key, work(key));
    return answers.get(key) as Value;
  };
}
