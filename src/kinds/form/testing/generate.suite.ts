// Makes Zod schemas at random, each with a way to make up answers.
import fc from 'fast-check';
import { z } from 'zod';
import { LEAVES } from './leaves.suite.ts';

/** A stream of numbers for `generator`. The same seed gives the same forms. */
export const DRAWS = fc.noBias(fc.infiniteStream(fc.nat()));

/** Gives a schema, values to prefill it with, and an answer to enter over them. */
export function generator(draws, { depth: maxDepth, flatLists }) {
  const below = (limit) => draws.next().value % limit;
  const pick = (list) => list[below(list.length)];
  const times = (most, make) => Array.from({ length: below(most + 1) }, (_, index) => make(index));

  function leaf() {
    const [control, answers, make, ownCode] = pick(LEAVES);
    const schema = make();
    const valid = answers.filter((each) => schema.safeParse(each).success);
    // Most answers are right, or a form of many fields would hardly ever be.
    const answer = () => pick(below(6) > 0 ? valid : answers);
    return {
      control,
      schema,
      source: String(make).replace(/^\(\) => |__vite\w+\./g, ''),
      ownCode,
      answer,
      fallback: pick(valid),
    };
  }

  function list(name, depth) {
    const item = flatLists || below(2) ? leaf() : node(name, depth + 1);
    const least = below(4) ? 0 : 1;
    const answer = () => times(3, () => item.answer());
    return {
      control: 'list',
      item,
      schema: z.array(item.schema).min(least),
      source: `z.array(${item.source}).min(${least})`,
      ownCode: item.ownCode,
      answer,
    };
  }

  function group(name, depth, extra = {}) {
    const members = Object.fromEntries(
      [...'abcd']
        .slice(0, 1 + below(depth ? 2 : 4))
        .map((letter) => [name + letter, wrapped(node(name + letter, depth + 1))]),
    );
    const each = (read) => Object.entries(members).map(([key, member]) => [key, read(member)]);
    return {
      control: 'group',
      members,
      schema: pick([z.object, z.strictObject])({ ...extra, ...Object.fromEntries(each(({ schema }) => schema)) }),
      source: `z.object({ ${each(({ source }) => source)
        .map((pair) => pair.join(': '))
        .join(', ')} })`,
      ownCode: Object.values(members).some(({ ownCode }) => ownCode),
      answer: () => Object.fromEntries(each(({ answer }) => answer())),
    };
  }

  function union(name, depth) {
    const branches = Object.fromEntries(
      ['x', 'y'].map((tag) => [tag, group(name + tag, depth, { kind: z.literal(tag) })]),
    );
    const [x, y] = Object.values(branches);
    return {
      control: 'union',
      branches,
      schema: below(2) ? z.discriminatedUnion('kind', [x.schema, y.schema]) : z.union([x.schema, y.schema]),
      source: `union(${x.source}, ${y.source})`,
      ownCode: x.ownCode || y.ownCode,
      answer: (kind = pick(['x', 'y'])) => ({ kind, ...branches[kind].answer() }),
    };
  }

  function node(name, depth) {
    return depth >= maxDepth ? leaf() : pick([leaf, leaf, leaf, list, group, union])(name, depth);
  }

  function wrapped(inner) {
    const ways = ['', '', 'optional', 'nullable', 'nullish', ...('fallback' in inner ? ['default', 'prefault'] : [])];
    const way = pick(ways);
    const mayBeBlank = inner.control !== 'check' && inner.control !== 'menu' && !inner.members && !inner.branches;
    const blanks = /^(optional|null)/.test(way) && !inner.source.includes('catch') ? 3 : mayBeBlank ? 12 : 0;
    const given = /fault/.test(way) ? [inner.fallback] : [];
    return {
      ...inner,
      schema: way ? inner.schema[way](...given) : inner.schema,
      source: way ? `${inner.source}.${way}(${given.map((each) => JSON.stringify(each))})` : inner.source,
      answer: () => (blanks && below(blanks) === 0 ? undefined : inner.answer()),
    };
  }

  const root = group('f', 0);
  const answer = root.answer();
  return { root, answer, values: pick([() => undefined, () => answer, root.answer])() };
}
