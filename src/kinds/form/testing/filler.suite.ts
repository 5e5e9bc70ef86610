// Fills in a form without a browser, by making the edits that its controls make.
import { RichContent } from 'mcp-vitrine';
import { memberOf, problemsIn } from '../view/problems.ts';
import { innerId, withEdit, without } from '../view/state/edits.ts';
import { allFields } from '../view/state/field.ts';
import { argumentsOf, readForm } from '../view/state/read-form.ts';

export function filler(given, options) {
  const { schema, values } = RichContent.form(given, options).toDict();
  let edits = new Map();
  let read = readForm(schema, values, edits);
  const form = () => read;
  const at = (path) => (typeof path === 'string' ? path.split('.') : path).reduce(memberOf, form());
  const editField = ({ slot }, made, forgotten) => {
    edits = withEdit(forgotten ? without(edits, forgotten) : edits, slot, made);
    read = readForm(schema, values, edits);
  };
  const edit = (path, ...rest) => editField(at(path), ...rest);
  return {
    form,
    at,
    edit,
    type(path, text) {
      const field = at(path).children?.[0] ?? at(path);
      editField(field, { typed: { box: field.box, text } });
    },
    pick: (path, value) => edit(path, { picked: { value } }),
    removeGroup: (path) => edit(path, { included: false }, at(path).slot.id),
    removeItem(path, index) {
      const { items, slot } = at(path);
      edit(path, { items: items.toSpliced(index, 1) }, innerId(slot.id, items[index].key));
    },
    args: () => JSON.parse(JSON.stringify(argumentsOf(form()))),
    /** By dotted path. `lenient` is as for a form with a tool. */
    problems: (lenient = true) => byPath(problemsIn(form(), { root: schema, lenient }), form()),
  };
}

export function byPath(problems, form) {
  const paths = new Map(allFields(form).map(({ slot }) => [slot.id, slot.path.join('.')]));
  return Object.fromEntries([...problems].map(([id, message]) => [paths.get(id), message]));
}
