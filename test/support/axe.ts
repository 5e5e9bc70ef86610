import { readFileSync } from 'node:fs';

const AXE = readFileSync('node_modules/axe-core/axe.min.js', 'utf8');

/** What axe finds in the document of `locator`, a line for each rule. `args` are those of `axe.run`. */
export async function violationsIn(locator, ...args) {
  if (!(await locator.evaluate(() => 'axe' in window)))
    await locator.evaluate((_, source) => new Function(source)(), AXE);
  const violations = await locator.evaluate((_, given) => window.axe.run(...given).then((all) => all.violations), args);
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}
