import { expect, test } from 'vitest';
import { withoutSecrets } from './secrets.ts';

const url = new URL('https://me:letmein@sales.example.org/sales/code/hunter2pw/mcp?token=open%2Bsesame&bare1234');

test.each([
  [`Cannot POST ${url.pathname}`, 'Cannot POST …'],
  [`Post "${url.origin}${url.pathname}${url.search}": refused`, 'Post "https://sales.example.org…": refused'],
  ['&#x2F;hunter2pw&#x2F;mcp %2Fhunter2pw', '&#x2F;…&#x2F;mcp %2F…'],
  ['Bad token open+sesame, bare1234 or letmein', 'Bad token …+…, … or …'],
  ['{"code":404,"path":"\\/hunter2pw"}', '{"code":404,"path":"/…"}'],
  ['{ "id": 12345678901234567890 }', '{ "id": 12345678901234567890 }'],
])('%s is shown as %s', (text, shown) => {
  expect(withoutSecrets(text, url)).toBe(shown);
});

test('a usual path is no secret', () => {
  expect(withoutSecrets('Cannot POST /api/v1/mcp', new URL('https://example.org/api/v1/mcp'))).toContain('/api/v1/mcp');
});
