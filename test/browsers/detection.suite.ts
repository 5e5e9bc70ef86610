// The other suites rest on these checks, so each is shown to notice a fault that is put into the page.
import { RichContent } from 'mcp-vitrine';
import { expect, test } from 'vitest';
import { SALES, specOf, sum } from '../support/charts.ts';
import { inkOfPictures } from './ink.ts';
import { openView } from './view.ts';

const chart = () => RichContent.chart(specOf('bar', SALES, { x: 'quarter', y: sum('sales') }));

export function testDetection(browser) {
  test.each([
    ['an error', 'throw new Error("planted")', /^Error: /],
    ['a rejection', 'Promise.reject(new Error("planted"))', /^Rejection: .*planted/],
    ['a warning', 'console.warn("planted")', /^Console: planted/],
    // WebKit refuses eval without reporting a violation.
    ['eval', 'eval("1")', /^Error: /],
    [
      'a script from a blob',
      'document.head.append(Object.assign(document.createElement("script"), { src: URL.createObjectURL(new Blob()) }))',
      /^CSP: script-src/,
    ],
    ['a request', 'fetch("data:,planted").catch(() => {})', /^CSP: connect-src/],
  ])('%s in the page is noticed', async (_, script, complaint) => {
    const view = await openView(browser, () => RichContent.markdown('Hello'), { script });
    expect(await view.takeComplaints()).toContainEqual(expect.stringMatching(complaint));
  });

  test('a chart with no marks and a page that is too wide are noticed', async () => {
    const view = await openView(browser, chart);
    await view.run(() => {
      document.head.insertAdjacentHTML('beforeend', '<style>.role-mark { opacity: 0 } main { width: 800px }</style>');
    });
    await expect.poll(() => inkOfPictures(browser, view)).toEqual([0]);
    expect((await view.misfit()).overflow).toBe(80);
  });
}
