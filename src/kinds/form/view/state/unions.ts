import type { Json } from '../../../../base/json.ts';
import { isObject, own, stringOf } from '../../../../base/json.ts';
import { oneLine } from '../../../../base/text.ts';
import type { Schema } from '../../flatten.ts';
import { type Shape, shapeOf } from '../../schema.ts';
import { accepts } from '../check/faults.ts';
import { same } from '../check/values.ts';
import { innerId } from './edits.ts';
import { mayBeEmpty, nothing } from './empty.ts';
import { type Basis, type Content, type Form, innerSlot } from './field.ts';
import { holds } from './holds.ts';
import { filledIn } from './lists.ts';

/** Each branch has an id of its own, so what was typed into it is still there when the person comes back. */
export function readUnion(basis: Basis, branches: Json[], form: Form): Content {
  const { slot, initial, edit } = basis;
  const shapes = branches.map((each) => shapeOf(each, form.root));
  const constants = shapes.map((shape) => constantsOf(shape, form.root));
  const tag = tagAmong(constants);
  const options = shapes.map((shape, index) => branchLabel(shape, constants[index] as Constants, tag, index));
  const prefilledBranch = initial == null ? -1 : branchFor(initial, branches, form.root);
  const atStart = initial == null && !mayBeEmpty(basis) ? 0 : prefilledBranch;
  const branch = edit.branch !== undefined && edit.branch < branches.length ? edit.branch : atStart;
  const schema = branches[branch];
  if (schema === undefined) return { control: 'union', branch, options, ...nothing(basis) };

  const child = form.read(
    innerSlot(basis, {
      id: innerId(slot.id, branch),
      around: [...slot.around, [slot.id, { branch }]],
      name: slot.name,
      path: slot.path,
      schema,
      required: true,
      given: branch === prefilledBranch ? initial : undefined,
      implied: shapes[branch]?.type === 'constant',
      tag,
    }),
  );
  // Left out, the value would be None, which is not what the menu shows.
  return { control: 'union', branch, options, children: [filledIn(child)], value: child.value };
}

/** The branch that shows a value best, or -1 if none can. A prefilled value need not be whole or valid. */
export function branchFor(value: Json, branches: Json[], root: Schema): number {
  const scores = branches.map((branch): number => {
    const shape = shapeOf(branch, root);
    if (!holds(shape, value)) return 0;
    const valid = Number(accepts(value, branch, root));
    // A union may be its own branch, so an inner one is not looked into.
    if (shape.type === 'union') return valid;
    if (shape.type !== 'object' || !isObject(value)) return 1 + valid;
    const clashes = ([name, constant]: [string, Json]): boolean =>
      Object.hasOwn(value, name) && !same(constant, own(value, name));
    if ([...constantsOf(shape, root)].some(clashes)) return 0;
    return 1 + valid + 2 * shape.properties.filter(([name]) => Object.hasOwn(value, name)).length;
  });
  const best = Math.max(...scores);
  return best > 0 ? scores.indexOf(best) : -1;
}

type Constants = Map<string, Json>;

function constantsOf(shape: Shape, root: Schema): Constants {
  const members = shape.type === 'object' ? shape.properties : [];
  return new Map(
    members.flatMap(([name, schema]) => {
      const member = shapeOf(schema, root);
      return member.type === 'constant' ? [[name, member.value] as const] : [];
    }),
  );
}

/** The property whose constant tells the branches apart. */
function tagAmong(constants: Constants[]): string | undefined {
  const differs = (name: string): boolean => {
    const values = constants.filter((each) => each.has(name)).map((each) => JSON.stringify(each.get(name)));
    return values.length > 1 && new Set(values).size === values.length;
  };
  return constants.flatMap((each) => [...each.keys()]).find(differs);
}

/** Its title, else the constant that marks it, else its type. */
function branchLabel(shape: Shape, constants: Constants, tag: string | undefined, index: number): string {
  const member =
    tag !== undefined && constants.has(tag)
      ? constants.get(tag)
      : [...constants.values()].find((each) => each !== true);
  const mark = shape.type === 'constant' ? shape.value : member;
  const byType = shape.type === 'object' ? `Option ${index + 1}` : shape.type === 'string' ? 'text' : shape.type;
  return stringOf(shape.schema.title) ?? (mark === undefined ? byType : oneLine(mark, 60) || 'empty');
}
