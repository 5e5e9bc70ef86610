import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../test/support/scratch.ts';
import { builtInKinds } from '../rich-content/built-in-kinds.ts';
import { RichContent } from '../rich-content/rich-content.ts';
import { readSkill } from './read-skill.ts';
import {
  attachRichContent,
  skillError,
  skillSuccess,
  skillSuccessWithChart,
  skillSuccessWithImage,
  skillSuccessWithTable,
} from './skill.ts';

test('skillSuccess and skillError give the five keys', () => {
  expect(skillSuccess('Done')).toStrictEqual({
    success: true,
    message: 'Done',
    prompt: null,
    error: null,
    context: {},
  });
  expect(skillError('Failed', new Error('No camera'), { frame: 3 })).toStrictEqual({
    success: false,
    message: 'Failed',
    prompt: null,
    error: 'No camera',
    context: { frame: 3 },
  });
});

test('attachRichContent returns the same object and keeps its other keys', () => {
  const result = skillSuccess('Done', { frame: 3 });
  expect(attachRichContent(result, RichContent.markdown('a'))).toBe(result);
  expect(result.context).toStrictEqual({ frame: 3, __rich__: { kind: 'markdown', text: 'a' } });
  expect(attachRichContent({ success: true, message: 'Bare' }, RichContent.markdown('a')).context.__rich__.text).toBe(
    'a',
  );
});

test('a context shared between results is not written to', () => {
  const shared = { scene: 'a' };
  attachRichContent(skillSuccess('Done', shared), RichContent.markdown('a'));
  expect(shared).toStrictEqual({ scene: 'a' });
});

test('the chart and table helpers split their options from the context', () => {
  const spec = { mark: 'bar', data: { values: [] } };
  expect(skillSuccessWithChart('m', spec, { n: 1 }).context).toStrictEqual({ n: 1, __rich__: { kind: 'chart', spec } });
  expect(skillSuccessWithTable('m', ['a'], [[1]], { title: 'T', n: 1 }).context).toStrictEqual({
    n: 1,
    __rich__: { kind: 'table', headers: ['a'], rows: [[1]], title: 'T' },
  });
});

test('skillSuccessWithImage takes data before a path, and rejects with neither', async () => {
  const imagePath = join(await scratchFolder(), 'shot.JPG');
  await writeFile(imagePath, Uint8Array.of(4, 5, 6));
  expect((await skillSuccessWithImage('m', { imagePath, n: 1 })).context).toStrictEqual({
    n: 1,
    __rich__: { kind: 'image', data: 'BAUG', mime: 'image/jpeg', alt: 'shot.JPG' },
  });
  expect((await skillSuccessWithImage('m', { imagePath, imageData: Uint8Array.of(1, 2, 3) })).context).toStrictEqual({
    __rich__: { kind: 'image', data: 'AQID', mime: 'image/png' },
  });
  await expect(skillSuccessWithImage('m', {})).rejects.toThrow('needs imageData or imagePath');
});

test('a change to the attached dict is what gets sent, and leaves the content alone', () => {
  const content = RichContent.markdown('first');
  const [unread, edited, replaced] = [1, 2, 3].map(() => attachRichContent(skillSuccess('m'), content));
  edited.context.__rich__.text = 'edited';
  replaced.context.__rich__ = { kind: 'markdown', text: 'replaced' };
  expect([unread, edited, replaced].map((result) => readSkill(result, builtInKinds).rich.content.text)).toEqual([
    'first',
    'edited',
    'replaced',
  ]);
  expect(structuredClone(unread).context).toEqual({ __rich__: content.toDict() });
});
