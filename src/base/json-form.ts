/** How many times one `toJSON` may hand over to another. */
const MAX_STEPS = 16;

interface HasToJson {
  toJSON(key: string): unknown;
}

/**
 * What an object's `toJSON` gives, or the value itself if it has none. Authors hide private fields there, so every read
 * of their data starts here. `key` is the value's key in its parent, as `JSON.stringify` passes it.
 */
export function jsonForm(value: unknown, key: string | number = ''): unknown {
  if (!hasToJson(value)) return value;
  const applied = new Set<unknown>();
  let form: unknown = value;
  while (hasToJson(form)) {
    // A `toJSON` may give its own object, or a copy that has the same method.
    if (applied.has(form.toJSON) || applied.size > MAX_STEPS) return withoutToJson(form);
    applied.add(form.toJSON);
    form = form.toJSON(String(key));
  }
  return form;
}

/** A Buffer's own `toJSON` hides nothing, and a Buffer is read like any other typed array. */
function hasToJson(value: unknown): value is HasToJson {
  const toJson = (value as Partial<HasToJson> | null | undefined)?.toJSON;
  return typeof toJson === 'function' && typeof value !== 'bigint' && toJson !== globalThis.Buffer?.prototype.toJSON;
}

function withoutToJson(form: HasToJson): object {
  if (Array.isArray(form)) return Array.from(form);
  return Object.fromEntries(Object.entries(form).filter(([key]) => key !== 'toJSON'));
}
