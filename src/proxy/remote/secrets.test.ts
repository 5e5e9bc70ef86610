import { expect, test } from 'vitest';
import { withoutSecrets } from './secrets.ts';

const url = new URL(
  'https://me:letmein@sales.example.org/sales/code/hunter2pw/mcp?token=open%2Bsesame&bare1234&mode=read',
);
const headers = { Authorization: 'Bearer ghp_Zx81kk', 'X-Key': 'swordfish', 'X-MCP-Toolsets': 'issues' };

test.each([
  [`Cannot POST ${url.pathname}`, 'Cannot POST …'],
  [`Post "${url.origin}${url.pathname}${url.search}": refused`, 'Post "https://sales.example.org…": refused'],
  ['&#x2F;hunter2pw&#x2F;mcp %2Fhunter2pw', '&#x2F;…&#x2F;mcp %2F…'],
  ['Bad token open+sesame, bare1234 or letmein', 'Bad token …+…, … or …'],
  ['{"code":404,"path":"\\/hunter2pw"}', '{"code":404,"path":"/…"}'],
  ['{ "id": 12345678901234567890 }', '{ "id": 12345678901234567890 }'],
  ['Bearer ghp_Zx81kk, ghp_Zx81kk or swordfish is wrong', 'Bearer …, … or … is wrong'],
  ['Cannot read issues', 'Cannot read issues'],
])('%s is shown as %s', (text, shown) => {
  expect(withoutSecrets(text, { url, headers })).toBe(shown);
});

test('a usual path is no secret', () => {
  expect(
    withoutSecrets('Cannot POST /api/v1/mcp', { url: new URL('https://example.org/api/v1/mcp'), headers }),
  ).toContain('/api/v1/mcp');
});
