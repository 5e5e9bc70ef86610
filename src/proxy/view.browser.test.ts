import { expect, onTestFinished, test } from 'vitest';
import { settled, show } from '../../scripts/stage.ts';
import { many, openPage } from '../../test/support/browser.ts';
import { clientOf, inBlocks, PLAIN, proxied } from '../../test/support/proxy.ts';
import { startPreview } from '../preview/server.ts';

async function previewing(timezoneId = 'UTC', ...flags) {
  const client = await clientOf(await proxied(PLAIN, '--over', '500', ...flags), { env: { TZ: timezoneId } });
  const preview = await startPreview((method, params) => client.request({ method, params }), 'proxy');
  onTestFinished(preview.close);
  const page = await openPage({ timezoneId });
  return { page, open: (tool, args, host) => show(page, preview.url, tool, { args, host }) };
}

test.each(['standard', 'content-only', 'gateway', 'gateway-no-meta'])(
  '%s: a table is drawn, whether it was held or not',
  async (host) => {
    const { page, open } = await previewing();
    for (const count of [3, 50_000]) {
      const view = await open('orders', { count }, host);
      await settled(page, view);
      await view.getByRole('grid').focus();
      await page.keyboard.press('Control+End');
      await view
        .getByRole('gridcell', { name: new RegExp(`^${String(count - 1).replace(/999$/, ',?999')}$`) })
        .first()
        .waitFor();
      expect(await view.getByRole('heading').innerText()).toBe('orders');
    }
  },
);

test('a small table and a held one show the same cells, and filter in the zone of the machine', async () => {
  const { page, open } = await previewing('Asia/Kolkata');
  const drawn = [];
  for (const padding of ['', '\n'.repeat(500)]) {
    const csv = `Orders;;\nid;at;total\n007;2026-01-31T20:00:00Z;1.200,50\n008;2026-02-01T01:00:00Z;80,00\n009;2026-01-31T10:00:00Z;5${padding}`;
    const view = await open('give', { result: inBlocks(csv) });
    await settled(page, view);
    drawn.push(await view.locator('main').innerText());
    await view.getByRole('button', { name: 'Filter columns' }).click();
    await view.getByLabel('Filter at').fill('2026-02-01');
    await expect.poll(() => view.locator('main').innerText()).toMatch(/007.*2 of 3 rows/s);
  }
  expect(drawn[0]).toMatch(/notes\sOrders.*007.*01:30.*1\.200,50/s);
  expect(drawn[1]).toBe(drawn[0]);
});

test('an HTML table has the same cells whether the page or the server decodes its entities', async () => {
  const { page, open } = await previewing();
  const drawn = [];
  for (const padding of ['', ' '.repeat(500)]) {
    const html = `<table><tr><th>name<th>qty<tr><td>&euro;&#32;&amp;lt; &#x1F600;&notit &nope;<td>1<tr><td>&lt;b&gt;<td>2</table>`;
    const view = await open('give', { result: inBlocks(html + padding) });
    await settled(page, view);
    drawn.push(await view.getByRole('gridcell').allInnerTexts());
  }
  expect(drawn[0]).toEqual(['€ &lt; 😀¬it &nope;', '1', '<b>', '2']);
  expect(drawn[1]).toEqual(drawn[0]);
});

test.each([
  ['de-DE', '1 of 3 rows'],
  ['en-US', '2 of 3 rows'],
])('with --locale %s, a small table and a held one read their numbers alike', async (locale, matching) => {
  const { page, open } = await previewing('UTC', '--locale', locale);
  for (const padding of ['', '\n'.repeat(500)]) {
    const view = await open('give', { result: inBlocks(`item\tn\na\t1.250\nb\t2.500\nc\t70${padding}`) });
    await settled(page, view);
    await view.getByRole('button', { name: 'Filter columns' }).click();
    await view.getByLabel('Filter n', { exact: true }).fill(locale === 'de-DE' ? '>2000' : '<3');
    await expect.poll(() => view.locator('main').innerText()).toContain(matching);
  }
});

test('small tables keep their labels, their warning and the digits of their ids', async () => {
  const { page, open } = await previewing();
  const record = '{"id":9007199254740993}';
  for (const [result, words] of [
    [inBlocks('Partly', 'Paid:', `[${record}]`, 'Late', 'id,n\n7,8'), /^Partly.*Paid:.*9007199254740993.*Late.*8/s],
    [inBlocks('North\nid,n\n1,2\n3,4\n\nSouth\nid,m\n5,6\n7,8'), /North.*4.*South.*8/s],
    [{ content: [{ type: 'resource', resource: { uri: 'file:///a.csv', text: 'id,n\n7,8' } }] }, /^a\.csv.*7.*8/s],
    [{ ...inBlocks(record), structuredContent: { result: [JSON.parse(record)] } }, /9007199254740993/],
  ]) {
    const view = await open('give', { result });
    await settled(page, view);
    expect(await view.locator('main').innerText()).toMatch(words);
  }
});

test.each(['standard', 'content-only'])('%s: a log or a diff that passes whole is drawn', async (host) => {
  const { page, open } = await previewing('UTC', '--over', '40000');
  const log = many(1_000, (index) => `10:00:00 ${index === 3 ? 'ERROR' : 'INFO'} step ${index}\n`).join('');
  const diff = (lines) => `--- a/x.py\n+++ b/x.py\n@@ -1 +1,${lines} @@\n-old\n${'+new\n'.repeat(lines)}`;
  for (const [result, words] of [
    [inBlocks(log), /Error\s*1.*step 0.*1,000 lines/s],
    [inBlocks(`\`\`\`diff\n${diff(1)}\`\`\`\n`), /^(?!.*```).*x\.py.*old.*new/s],
    [inBlocks(JSON.stringify({ files: 1, diff: diff(12_000) })), /"files":1.*x\.py.*\+12,000/s],
    [{ ...inBlocks('Exit code 2', log), isError: true }, /^Exit code 2.*step 0.*1,000 lines/s],
    [inBlocks('Built', 'a,b\n1,2', log), /^Built.*1 row.*step 0/s],
  ]) {
    const view = await open('give', { result }, host);
    await settled(page, view);
    expect(await view.locator('main').innerText()).toMatch(words);
  }
});

test('a small table that the page cannot read by itself is drawn from its handle', async () => {
  const { open } = await previewing('UTC', '--over', '40000');
  const beside = { rows: many(200, (id) => ({ id, city: 'Oslo' })), about: many(150, (index) => `n${index}`) };
  for (const [result, words, host = 'content-only'] of [
    [{ ...inBlocks('Found'), structuredContent: { rows: [{ city: 'Oslo' }] } }, /^Found.*Oslo/s],
    [inBlocks(JSON.stringify(beside)), /Oslo.*Beside the rows/s],
    [{ ...inBlocks('Found'), structuredContent: { rows: [{ id: 2 ** 62 }] } }, /4611686018427388000/, 'standard'],
  ]) {
    const view = await open('give', { result }, host);
    await expect.poll(() => view.locator('main').innerText()).toMatch(words);
  }
});

test('any other small result takes no room', async () => {
  const { page, open } = await previewing();
  const heightOfFrame = () => page.locator('.frame').evaluate(({ clientHeight }) => clientHeight);
  for (const result of [
    inBlocks('Saved, at last.'),
    inBlocks(`It was at vitrine://results/${'0'.repeat(32)}.`),
    inBlocks(JSON.stringify({ names: many(3, String) })),
    inBlocks(`# Patches\n\n${'Read this first.\n'.repeat(9)}--- a\n+++ b\n@@ -1 +1 @@\n-a\n+b\n`),
    { ...inBlocks('a,b\n1,2'), isError: true },
  ]) {
    const view = await open('give', { result });
    await expect.poll(heightOfFrame).toBe(0);
    await page.waitForTimeout(500);
    expect([await view.locator('main').innerHTML(), await heightOfFrame()]).toEqual(['', 0]);
  }
});
