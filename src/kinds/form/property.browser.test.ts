// The one rule of forms, judged by Zod: the tool gets what the form shows, and the form refuses only what Zod refuses.

import { McpServer } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { RichContent, Vitrine } from 'mcp-vitrine';
import { afterEach, expect, test, vi } from 'vitest';
import { previewOf, settled, show } from '../../../scripts/stage.ts';
import { openPage } from '../../../test/support/browser.ts';
import { rounds } from '../../../test/support/thorough.ts';
import { enterMembers, ROOT } from './testing/enter.suite.ts';
import { filler } from './testing/filler.suite.ts';
import { DRAWS, generator } from './testing/generate.suite.ts';
import { browserHands, readMembers, stateHands } from './testing/hands.suite.ts';
import { asShown, judged } from './testing/judge.suite.ts';

afterEach(() => vi.unstubAllEnvs());

const describeCase = ({ root, values, answer }) =>
  `${root.source}\nprefilled ${JSON.stringify(values)}\nentered ${JSON.stringify(answer)}\n`;

test.each([
  ['UTC', 1],
  ['America/St_Johns', 2],
  ['Pacific/Chatham', 3],
])('generated forms keep the rule in %s', async (zone, seed) => {
  vi.stubEnv('TZ', zone);
  const seen = { sent: 0, refused: 0 };
  const property = fc.asyncProperty(DRAWS, async (draws) => {
    const made = generator(draws, { depth: 3 });
    const { root, values, answer } = made;
    const form = filler(root.schema, { values });
    await enterMembers(root, answer, ROOT, stateHands(form, zone));
    const [wanted, got, about] = [judged(root, answer), root.schema.safeParse(form.args()).data, describeCase(made)];
    const isRefused = (lenient) => Object.keys(form.problems(lenient)).length > 0;

    if (wanted) expect(form.problems(), about).toEqual({});
    if (!isRefused(true)) {
      expect(asShown(form.args()), about).toEqual(asShown(answer));
      expect(asShown(got), about).toEqual(asShown(wanted));
    }
    // With no tool to decide, the form's own check must agree with Zod both ways.
    if (!root.ownCode) expect(isRefused(false), about).toBe(!wanted);
    seen[wanted ? 'sent' : 'refused']++;
  });
  await fc.assert(property, { seed, numRuns: rounds(1_000), endOnFailure: true });
  expect(Math.min(seen.sent, seen.refused)).toBeGreaterThan(rounds(150));
});

test.each([
  ['America/New_York', 'en-US', 4],
  ['Asia/Kolkata', 'de-DE', 5],
])(
  "in a browser in %s and %s, the tool's handler gets what the controls show",
  { timeout: 240_000 },
  async (zone, locale, seed) => {
    const page = await openPage({ timezoneId: zone, locale });
    let sent = 0;
    const property = fc.asyncProperty(DRAWS, async (draws) => {
      const made = generator(draws, { depth: 2, flatLists: true });
      const { root, values, answer } = made;
      const calls = [];
      const vitrine = new Vitrine();
      vitrine.registerTool('ask', {}, () => RichContent.form(root.schema, { values, submitTool: 'save' }));
      vitrine.registerTool('save', { inputSchema: root.schema }, (args) => RichContent.markdown(`${calls.push(args)}`));
      const preview = await previewOf(vitrine.attach(new McpServer({ name: 'test', version: '1' })));
      try {
        const view = await show(page, preview.url, 'ask');
        await settled(page, view);
        await enterMembers(root, answer, ROOT, browserHands(view, zone));
        const shown = await readMembers(root, ROOT, view);
        expect(asShown(shown), describeCase(made)).toEqual(asShown(answer));
        await view.getByRole('button', { name: 'Submit' }).click();
        await view.getByText(/^Submitted\.$|needs? a change\.$/).waitFor();
        expect(asShown(calls[0]), describeCase(made)).toEqual(asShown(judged(root, shown)));
        sent += calls.length;
      } finally {
        preview.close();
      }
    });
    await fc.assert(property, { seed, numRuns: rounds(10), endOnFailure: true });
    expect(sent).toBeGreaterThanOrEqual(rounds(4));
  },
);
