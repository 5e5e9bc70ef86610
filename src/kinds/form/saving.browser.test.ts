// A live form shows a stored record, which others may change between the person's saves.
import { RichContent, skillSuccess } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { settled } from '../../../scripts/stage.ts';
import { openView } from '../../../test/support/browser.ts';

const schema = z.object({ owner: z.string(), note: z.string(), tags: z.array(z.string()) });
const FIRST = { owner: 'Ann', note: 'none', tags: ['a'] };

/** `server.record` is what is stored. A refresh reads it at once, and answers when `server.reading` has resolved. */
async function open({ submitTool = 'save', prefills = true } = {}) {
  const server = { record: FIRST, reads: 0, saves: 0 };
  const make = async () => {
    const values = prefills ? server.record : undefined;
    server.reads++;
    await server.reading;
    return RichContent.form(schema, { values, submitTool: submitTool || undefined }).withRefresh({ tool: 'subject' });
  };
  const save = async (record) => {
    if (server.refuses) throw new Error('Locked');
    server.record = record;
    await server.saving;
    return skillSuccess(`Saved ${++server.saves}`);
  };
  const opened = await openView(make, { tools: { save } });
  const { page, view, button, sees } = opened;
  return {
    ...opened,
    server,
    box: (label) => view.getByLabel(label, { exact: true }),
    async save() {
      const { saves } = server;
      await button('Submit').click();
      await sees(`Saved ${saves + 1}`);
    },
    async refresh(changes) {
      server.record = { ...server.record, ...changes };
      await button('Refresh').click();
      await settled(page, view);
    },
  };
}

test.each([
  ['something new', { owner: 'Cy', tags: ['c', 'b'] }],
  ['what it was', { owner: 'Ann', tags: ['a'] }],
])('the next save does not undo a change of a saved field to %s', async (_, theirs) => {
  const { server, box, save, refresh } = await open();
  await box('Owner').fill('Bo');
  await box('Tags 1').fill('b');
  await save();
  await box('Note').fill('typed after the save');
  await refresh(theirs);
  await save();
  expect(server.record).toEqual({ ...theirs, note: 'typed after the save' });
});

test('a saved form stays submitted through a refresh, and a refused edit stays', async () => {
  const { server, box, button, sees, text, save, refresh } = await open();
  await box('Owner').fill('Bo');
  await save();
  await refresh();
  expect(await text()).toContain('Submitted.');

  await box('Owner').fill('Di');
  await save();
  server.refuses = true;
  await box('Note').fill('mine');
  await button('Submit').click();
  await sees('Locked');
  await refresh({ owner: 'Cy', note: 'theirs' });
  expect([await box('Owner').inputValue(), await box('Note').inputValue()]).toEqual(['Cy', 'mine']);
});

test('a refresh that began before the save does not bring back the old value', async () => {
  const { server, page, view, box, button, save } = await open();
  const answer = {};
  server.reading = new Promise((resolve) => (answer.now = resolve));
  await button('Refresh').click();
  await expect.poll(() => server.reads).toBe(2);
  await box('Owner').fill('Bo');
  await save();
  answer.now();
  await settled(page, view);
  expect(await box('Owner').inputValue()).toBe('Bo');
});

test('a change that came while the save had not answered is not undone by the next', async () => {
  const { server, box, button, sees, save } = await open();
  const answer = {};
  server.saving = new Promise((resolve) => (answer.now = resolve));
  await box('Owner').fill('Bo');
  await button('Submit').click();
  await expect.poll(() => server.record.owner).toBe('Bo');
  server.record = { ...FIRST, note: 'theirs' };
  await button('Refresh').click();
  await expect.poll(() => box('Note').inputValue()).toBe('theirs');
  answer.now();
  await sees('Saved 1');
  await expect.poll(() => box('Owner').inputValue()).toBe('Ann');
  await box('Note').fill('mine');
  await save();
  expect([server.record, server.reads]).toEqual([{ ...FIRST, note: 'mine' }, 3]);
});

test('what was sent to the chat stays until the record changes', async () => {
  const { box, button, sees, refresh } = await open({ submitTool: false });
  await box('Owner').fill('Bo');
  await button('Submit').click();
  await sees('Submitted.');
  await refresh();
  expect(await box('Owner').inputValue()).toBe('Bo');
  await refresh({ owner: 'Cy' });
  expect(await box('Owner').inputValue()).toBe('Cy');
});

test('a form with nothing prefilled keeps what was typed', async () => {
  const { box, save, refresh } = await open({ prefills: false });
  await box('Owner').fill('Bo');
  await box('Note').fill('a question');
  await save();
  await refresh();
  expect(await box('Note').inputValue()).toBe('a question');
});
