import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Turns } from './turns.ts';

const settle = () => new Promise(setImmediate);

function sharing(atOnce) {
  const turns = new Turns(atOnce, 'It');
  const [running, refused] = [[], []];
  const ask = (...users) =>
    users.map((user) => {
      const controller = new AbortController();
      turns.take(user, controller.signal).then(
        (turn) => running.push({ user, ...turn }),
        (error) => refused.push([user, error.message]),
      );
      return controller;
    });
  const users = () => settle().then(() => running.map(({ user }) => user ?? '-').join(''));
  return { ask, users, running, refused, end: (index = 0) => running.splice(index, 1)[0].end() };
}

test.each([
  [1, 'a'],
  [2, 'ab'],
  [4, 'aaab'],
  [8, 'aaaaabbc'],
])('of %i turns, users who each ask for all get %s', async (atOnce, expected) => {
  const { ask, users } = sharing(atOnce);
  for (const user of 'abc') ask(...user.repeat(10));
  expect(await users()).toBe(expected);
});

test('without authentication all turns can be had, until a user with a name has come', async () => {
  const { ask, users, end } = sharing(4);
  ask(...Array(10).fill(null));
  expect(await users()).toBe('----');
  ask('a');
  end();
  expect(await users()).toBe('---a');
  end(3);
  expect(await users()).toBe('---');
});

test('users who wait take turns about', async () => {
  const { ask, users, end } = sharing(1);
  ask(...'aaabbc');
  let order = '';
  for (; order.length < 6; end()) order += await users();
  expect(order).toBe('abcaba');
});

test('a turn that is set aside is free for others, and not for its user', async () => {
  const { ask, users, running } = sharing(1);
  ask('a', 'a');
  await settle();
  running[0].setAside();
  expect(await users()).toBe('a');
  ask('b');
  expect(await users()).toBe('ab');
});

test('a full queue refuses the user who filled it and nobody else, until one gives up', async () => {
  const { ask, refused } = sharing(1);
  const [, waiting] = ask(...'a'.repeat(1_002));
  waiting.abort(new Error('Cancelled.'));
  ask('a', 'b');
  await settle();
  expect(refused).toEqual([
    ['a', 'It is busy: too many questions are waiting for their turn. Try again shortly.'],
    ['a', 'Cancelled.'],
  ]);
});

test('whatever happens, no more run than may, and all that is still wanted runs', async () => {
  const step = fc.tuple(fc.constantFrom('ask', 'ask', 'cancel', 'aside', 'end'), fc.nat(20));
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 5 }),
    fc.array(step, { size: 'large', maxLength: 60 }),
    async (atOnce, steps) => {
      const { ask, running, refused, end } = sharing(atOnce);
      const [asked, aside] = [[], new Set()];
      let ended = 0;
      for (const [action, pick] of steps) {
        if (action === 'ask') asked.push(...ask([null, 'a', 'b'][pick % 3]));
        if (action === 'cancel') asked[pick]?.abort();
        const turn = running[pick % running.length];
        if (action === 'aside' && turn && aside.add(turn)) turn.setAside();
        if (action === 'end' && turn && ++ended) end(running.indexOf(turn));
        await settle();
        expect(running.filter((each) => !aside.has(each)).length).toBeLessThanOrEqual(atOnce);
      }
      for (; running.length > 0; await settle(), ended++) end();
      expect(ended + refused.length).toBe(asked.length);
    },
  );
  await fc.assert(property, { seed: 27 });
});
