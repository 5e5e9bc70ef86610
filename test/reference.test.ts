import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const LISTED =
  /^(\w+(Options|Input)|Vitrine|RichContent|Tool(Config|Call)|Action|Refresh|Column(Declaration|Display)|KindDefinition)$/;

test('the reference names every option and method in the API reports', () => {
  const reports = readdirSync('api')
    .map((name) => readFileSync(`api/${name}`, 'utf8'))
    .join('\n');
  const members = [...reports.matchAll(/^(?:export )?(?:interface|class) (\w+).*\{\n([\s\S]*?)^\}/gm)]
    // The helpers for skills are listed on their own page.
    .filter(([, name]) => LISTED.test(name) && name !== 'SkillImageOptions')
    .flatMap(([, , body]) => [...body.matchAll(/^ {4}(?:static |readonly )*(\w+)/gm)].map(([, member]) => member));
  const inCode = readFileSync('docs/reference/api.md', 'utf8')
    .match(/`[^`]+`/g)
    .join(' ')
    .split(/\W+/);
  expect(members).toEqual(expect.arrayContaining(['resultTtlMs', 'tableFrom', 'everyMs', 'fontFiles']));
  expect(members.filter((member) => member !== 'constructor' && !inCode.includes(member))).toEqual([]);
});
