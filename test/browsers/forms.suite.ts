// Each browser has date and time pickers of its own, so they are filled in by key.
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { openView } from './view.ts';

const SCHEMA = z.object({
  day: z.iso.date(),
  starts: z.iso.datetime(),
  alarm: z.string().meta({ format: 'time' }),
  frames: z.int(),
  offset: z.int(),
  scale: z.number(),
});
const SENT = { day: '2025-03-04', alarm: '18:45:00', frames: 1200, offset: -7, scale: 1234.05 };

/** What a person types for 4 March 2025, for 21:15 on 24 December 2025, and for 18:45. */
const TYPED = {
  'en-US': {
    day: '03 04 2025',
    starts: '12 24 2025 09 15 p',
    alarm: '06 45 p',
    scale: '1234.05',
    unclear: '1,500',
    noSuchDay: '02 30 2025',
  },
  'de-DE': {
    day: '04 03 2025',
    starts: '24 12 2025 21 15',
    alarm: '18 45',
    scale: '1234,05',
    unclear: '1.500',
    noSuchDay: '30 02 2025',
  },
};
/** That evening as an instant. */
const EVENINGS = {
  'America/Los_Angeles': { starts: '2025-12-25T05:15:00.000Z', offset: 'UTC-08:00' },
  'Asia/Kolkata': { starts: '2025-12-24T15:45:00.000Z', offset: 'UTC+05:30' },
};

export function testForms(browser) {
  const typed = TYPED[browser.locale];
  const { starts, offset } = EVENINGS[browser.timeZone];

  async function openForm(schema, values) {
    const view = await openView(browser, () => RichContent.form(schema, { submitTool: 'save', values }), {
      tools: ['save'],
    });
    /** Spaces in `text` separate the parts of a picker. */
    async function fill(label, text) {
      await view.click('label', label);
      // Firefox moves on from a full part by itself.
      const keys = [...text].flatMap((key) => (key !== ' ' ? key : browser.name === 'Firefox' ? [] : 'Tab'));
      await view.press(...keys);
    }
    const shown = () => view.run(() => [...document.querySelectorAll('[data-field]')].map(({ value }) => value));
    return { ...view, fill, shown, submit: () => view.click('button', 'Submit') };
  }

  test('the tool gets the dates and numbers that were typed', async () => {
    const { fill, submit, sees, calls } = await openForm(SCHEMA);
    await fill('Day', typed.day);
    await fill('Starts', typed.starts);
    await fill('Alarm', typed.alarm);
    await fill('Frames', '1200');
    await fill('Offset', '-7');
    await fill('Scale', typed.scale);
    await sees(`In your time zone, ${offset}.`);
    await submit();
    await sees('save was called.');
    expect(calls).toEqual([{ ...SENT, starts }]);
  });

  test('prefilled values are shown as the person would type them, and Enter sends them back', async () => {
    const { shown, click, press, sees, calls } = await openForm(SCHEMA, { ...SENT, starts });
    expect(await shown()).toEqual(['2025-03-04', '2025-12-24T21:15', '18:45', '1200', '-7', typed.scale]);
    await click('label', 'Frames');
    await press('Enter');
    await sees('save was called.');
    expect(calls).toEqual([{ ...SENT, starts }]);
  });

  test('the arrow keys step integers and decimals exactly', async () => {
    const schema = z.object({ frames: z.int(), scale: z.number().multipleOf(0.1), free: z.number(), blank: z.int() });
    const { click, press, submit, sees, calls } = await openForm(schema, { frames: 9, scale: 0.2, free: 1.25 });
    for (const label of ['Frames', 'Scale', 'Free', 'Blank']) {
      await click('label', label);
      await press('ArrowUp');
    }
    await submit();
    await sees('save was called.');
    expect(calls).toEqual([{ frames: 10, scale: 0.3, free: 2.25, blank: 1 }]);
  });

  test.each([
    ['half a date', 'Day', '03 04'],
    ['30 February', 'Day', typed.noSuchDay],
    ['a date with no time', 'Starts', typed.day],
    ['half a time', 'Alarm', '06'],
    ['an unclear number', 'Scale', typed.unclear],
  ])('%s in an optional field is not sent as nothing', async (_, label, text) => {
    const { fill, submit, sees, calls } = await openForm(SCHEMA.partial());
    await fill(label, text);
    await submit();
    await sees('1 field needs a change.');
    expect(calls).toEqual([]);
  });
}
