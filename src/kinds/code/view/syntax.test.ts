import { expect, test } from 'vitest';
import { many } from '../../../../test/support/content.ts';
import { runNow } from '../../../base/work.ts';
import { GRAMMAR_NAMES } from '../languages.ts';
import { highlight } from './engines/syntax.ts';

const tokensOf = (lines, grammar) =>
  runNow(highlight(lines, grammar)).map((spans) => spans.map(([, , { token }]) => token).join());

test.each(GRAMMAR_NAMES)('%s has a grammar', (grammar) => {
  expect(tokensOf(['# a', 'a = "b"', '<a b="c">'], grammar).join('')).not.toBe('');
});

test('strings that span lines are right all through a long file', () => {
  const lines = many(9_000, () => ['"""Starts', 'if not code', 'ends"""', 'pass']).flat();
  expect(tokensOf(lines, 'python')).toEqual(lines.map((line) => (line === 'pass' ? 'keyword' : 'string')));
});

test('a very long line is left plain, and still ends its comment', () => {
  expect(tokensOf(['/*', `${'"('.repeat(200_000)} */`, 'return'], 'javascript')).toEqual(['comment', '', 'keyword']);
});

test('text that a grammar would take minutes over is left plain', () => {
  const tokens = tokensOf(
    [...many(2_000, () => '# Title'), ...many(500, () => '['.repeat(990)), '# Title'],
    'markdown',
  );
  expect([tokens[0], tokens.at(-1)]).toEqual([expect.stringContaining('keyword'), '']);
});
