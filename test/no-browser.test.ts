import { expect, test } from 'vitest';

test('a unit test cannot open a browser', async () => {
  await expect(import('./support/pages.ts')).rejects.toThrow('belongs in a *.browser.test.ts file');
});
