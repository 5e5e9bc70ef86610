// The preview's own page, in a real browser.
import { McpServer } from '@modelcontextprotocol/server';
import { RichContent } from 'mcp-vitrine';
import { describe, expect, onTestFinished, test } from 'vitest';
import { previewOf } from '../../scripts/stage.ts';
import { violationsIn } from '../../test/support/axe.ts';
import { many, openPage, openView } from '../../test/support/browser.ts';
import { PLAIN, proxied } from '../../test/support/proxy.ts';
import { button, modelGets, previewing, WORKSHOP } from '../../test/support/workshop.ts';
import { startPreview } from './server.ts';

async function openWorkshop(query, options) {
  const preview = await previewing(['--', process.execPath, WORKSHOP]);
  const page = await openPage(options);
  await page.goto(preview.url + query);
  return { ...preview, page };
}

const violationsOfHost = (page) => violationsIn(page.locator('body'), { iframes: false });

test('a list of many pages is whole, and one that goes in circles says so', async () => {
  const preview = await startPreview(async (method, { cursor = '0' }) => {
    if (method === 'resources/list') return { resources: [{ name: 'a', uri: `a://${cursor}` }], nextCursor: 'again' };
    const tools = [{ name: `tool_${cursor}`, inputSchema: { type: 'object' } }];
    return { tools, resourceTemplates: [], nextCursor: cursor < 4 ? String(Number(cursor) + 1) : undefined };
  }, 'paged');
  onTestFinished(preview.close);
  const page = await openPage();
  await page.goto(`${preview.url}&tool=tool_4&run=0`);
  await page.getByRole('heading', { name: 'tool_4' }).waitFor();
  expect(await page.getByRole('toolbar', { name: 'Tools' }).getByRole('button').count()).toBe(5);
  expect(await page.getByRole('alert').innerText()).toContain('the same cursor twice');
});

test('with 45 tools, what is chosen is drawn in view, wide or narrow', async () => {
  const { page } = await openWorkshop('');
  for (const width of [1200, 400]) {
    await page.setViewportSize({ width, height: 700 });
    await button(page, 'look').focus();
    for (const key of ['End', 'Enter']) await page.keyboard.press(key);
    expect(await page.locator('nav .choice[aria-current="true"]').innerText()).toBe(
      await page.getByRole('toolbar', { name: 'Tools' }).getByRole('button').last().innerText(),
    );
    await button(page, 'word://now').click();
    const { y, height } = await page.getByText('The word is apples').boundingBox();
    expect([y > 0, y + height < 700, await page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([
      true,
      true,
      width,
    ]);
  }
  await page.getByLabel('Filter the lists').fill('SPARE_3');
  await expect.poll(() => page.locator('nav .choice').count()).toBe(7);
});

test('a reload keeps every choice and the result, and calls nothing again', async () => {
  const { page, counts, url } = await openWorkshop('&tool=send&args={"to":"Ann"}');
  await page.getByText('Sent apples to Ann, number 1').waitFor();
  const chosen = { Host: 'no-meta', Width: '360', Theme: 'dark' };
  for (const [label, value] of Object.entries(chosen)) await page.getByLabel(label).selectOption(value);
  const long = JSON.stringify({ to: 'é&#'.repeat(5_000) });
  await page.getByLabel('Arguments').fill(long);
  await button(page, 'look').click();
  await button(page, 'send').click();
  await page.getByLabel('Arguments').press('Control+Enter');
  await expect.poll(() => modelGets(page)).toContain('number 2');

  await page.reload();
  await page.getByText('This result is from before the reload').waitFor();
  const copy = await page.context().newPage();
  await copy.goto(page.url());
  for (const tab of [page, copy]) {
    for (const [label, value] of Object.entries({ ...chosen, Arguments: long }))
      expect(await tab.getByLabel(label).inputValue()).toBe(value);
  }
  expect([await modelGets(page), await modelGets(copy), (await counts()).sent]).toEqual([
    expect.stringContaining('number 2'),
    '',
    2,
  ]);

  for (const [query, words] of [
    ['tool=nope', 'The server has no tool "nope"'],
    ['tool=send&args={to', 'The arguments are not valid JSON'],
    ['tool=send&args=[]', 'must be a JSON object'],
    ['template=a://{b}', 'The server has no template "a://{b}"'],
    ['template=film://{scene}/{shot}&vars=1', 'variables in the address must be a JSON object'],
    ['host=constructor', 'host=constructor, which was left out. It must be one of standard, echo'],
    ['theme=blue', 'light or dark'],
    ['width=wide', 'a number from 100'],
  ]) {
    await page.goto(`${url}&${query}`);
    expect(await page.getByRole('alert').innerText()).toContain(words);
  }
  expect((await counts()).sent).toBe(2);
});

test('a mistyped parameter or variable in the address is named, and nothing is read', async () => {
  const { page } = await openWorkshop('&template=film://{scene}/{shot}&vars={"scen":"a"}&them=dark');
  await expect
    .poll(() => page.getByRole('alert').allInnerTexts())
    .toEqual([expect.stringContaining('has them, which is none of'), expect.stringContaining('the variable "scen"')]);
  expect(await page.locator('main .output').count()).toBe(0);
});

test('variables are completed in the light of the others, and take lists and pairs as they were typed', async () => {
  const { page } = await openWorkshop('&template=film://{scene}/{shot}');
  const options = () => page.getByRole('listbox').getByRole('option').allInnerTexts();
  await page.getByLabel('scene').fill('tr');
  await expect.poll(options).toEqual(['intro']);
  for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
  await page.getByLabel('shot').focus();
  await expect.poll(options).toEqual(['dawn', 'door']);
  expect(await violationsOfHost(page)).toEqual([]);
  await page.getByRole('option', { name: 'door' }).click();
  await page.keyboard.press('Enter');
  await page.getByText('{"scene":"intro","shot":"door"}').waitFor();

  await button(page, 'tree://root{/segs*}{?query*}').click();
  await page.getByLabel('segs, item 1').fill('a, b');
  await button(page, 'Add an item').first().click();
  await page.keyboard.type('c/d');
  await expect.poll(options).toEqual(['inside a, b']);
  await page.getByLabel('Shape').last().selectOption('pairs');
  await page.getByLabel('query, key 1').fill('k');
  await page.getByLabel('query, value 1').fill('x=y&z');
  expect(await page.locator('.uri').innerText()).toBe('tree://root/a%2C%20b/c%2Fd?k=x%3Dy%26z');
  await page.keyboard.press('Enter');
  await page.getByText('[["a, b","c/d"],{"k":"x=y&z"}]').waitFor();
  await page.reload();
  await page.getByText('[["a, b","c/d"],{"k":"x=y&z"}]').waitFor();
  expect(await page.getByLabel('segs, item 2').inputValue()).toBe('c/d');
});

describe('asking as the model', () => {
  const answer = (page) => page.locator('.answer').textContent();

  test('shows the very text that the model gets, errors too, and draws for the person', async () => {
    const answers = [];
    const intercept = (forward) => async (method, params) => {
      const result = await forward(method, params);
      if (params.name === 'vitrine_read_result') answers.push(result.content[0].text);
      return result;
    };
    const rows = many(300, (index) => [['<i>north</i>', 'south'][index % 2], index]);
    const { page } = await openView(() => RichContent.table(['region', 'sales'], rows), { intercept, theme: 'dark' });
    await page.getByText('Ask as the model').press('Enter');
    await button(page, 'Group by region').click();
    expect([await answer(page), answers[0]]).toEqual([answers[0], expect.stringContaining('<i>north</i> | 149')]);

    const question = page.getByLabel('Question as JSON');
    await question.fill((await question.inputValue()).replace('"region"', '"regoin"'));
    await question.press('Control+Enter');
    await page.getByRole('heading', { name: 'The error' }).waitFor();
    expect([await answer(page), answers[1]]).toEqual([answers[1], expect.stringContaining('regoin')]);
    expect(await violationsOfHost(page)).toEqual([]);

    await button(page, 'Chart by region').click();
    await page.frameLocator('.drawing .frame').frameLocator('iframe').locator('.mark-rect path').first().waitFor();

    // The question outlasts the result, and gets the new handle.
    const before = await question.inputValue();
    await button(page, 'Run').click();
    await expect.poll(() => question.inputValue()).not.toBe(before);
    expect(await question.inputValue()).toContain(/results\/(\w+)/.exec(await modelGets(page))[1]);
  });

  test('works behind the proxy, and is absent without the tools', async () => {
    const page = await openPage();
    const behind = await previewing(['--', ...(await proxied(PLAIN))]);
    await page.goto(`${behind.url}&tool=orders&args={"count":5000}`);
    await page.getByText('Ask as the model').click();
    await button(page, 'Count the rows').click();
    expect(await answer(page)).toMatch(/\n5,?000$/);

    const server = new McpServer({ name: 'bare', version: '1' });
    server.registerTool('tell', {}, () => ({
      content: [{ type: 'text', text: `vitrine://results/${'0'.repeat(32)}` }],
    }));
    server.registerResource('note', 'note://a', {}, () => ({ contents: [] }));
    const bare = await previewOf(server);
    onTestFinished(bare.close);
    await page.goto(`${bare.url}&tool=tell`);
    await page.getByText('vitrine://results/').waitFor();
    expect(await page.getByText('Ask as the model').count()).toBe(0);
  });
});
