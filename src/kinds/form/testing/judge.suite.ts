// Asks Zod what it makes of an answer to a generated form.
import { z } from 'zod';

const NO_WAY = Symbol('No value says that this field is empty');

/** What Zod gives for an answer, or nothing if it refuses. An empty field is any blank that Zod takes and leaves blank. */
export function judged(root, answer) {
  let isPossible = true;
  const spell = (node, value) => {
    if (value === undefined || value.length === 0) {
      const blanks = [...(node.control === 'text' ? [''] : node.item ? [[]] : []), null, undefined];
      const blank = [...blanks, NO_WAY].find((each) => each === NO_WAY || staysBlank(node.schema, each));
      isPossible &&= blank !== NO_WAY;
      return blank;
    }
    if (node.item) return value.map((item) => spell(node.item, item));
    const members = node.members ?? node.branches?.[value.kind].members;
    if (!members) return value;
    return {
      ...value,
      ...Object.fromEntries(Object.entries(members).map(([name, each]) => [name, spell(each, value[name])])),
    };
  };
  const spelled = spell(root, answer);
  return isPossible ? root.schema.safeParse(spelled).data : undefined;
}

function staysBlank(schema, blank) {
  const { success, data } = z.object({ field: schema }).safeParse(blank === undefined ? {} : { field: blank });
  return success && isBlank(data.field);
}

const isBlank = (value) => value == null || value.length === 0;

/** The same for two values that a form shows alike: blanks are dropped, and an instant has one spelling. */
export function asShown(value) {
  if (isBlank(value)) return undefined;
  if (Array.isArray(value)) return value.map(asShown);
  if (typeof value === 'object')
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, asShown(each)]));
  return /^\d{4}-.*T.*(Z|\+\d\d:\d\d)$/.test(value) ? new Date(value).toISOString() : value;
}
