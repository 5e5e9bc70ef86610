// The least that an author would write by hand on ext-apps, with Vega inlined, to draw a table or a chart.
import '../src/ui/no-eval.ts';
import { App } from '@modelcontextprotocol/ext-apps';
import { parse, View } from 'vega';
import { expressionInterpreter } from 'vega-interpreter';
import { compile, type TopLevelSpec } from 'vega-lite';

const app = new App({ name: 'hand-built', version: '1' });
app.addEventListener('toolresult', async ({ structuredContent }) => {
  const { rows, spec } = structuredContent as { rows?: unknown[][]; spec: TopLevelSpec };
  if (rows) {
    const table = document.body.appendChild(document.createElement('table'));
    for (const cells of rows) {
      const row = table.insertRow();
      for (const cell of cells) row.insertCell().textContent = String(cell);
    }
    return;
  }
  const container = document.body.appendChild(document.createElement('div'));
  await new View(parse(compile(spec).spec, undefined, { ast: true }), {
    expr: expressionInterpreter,
    renderer: 'svg',
    container,
  }).runAsync();
});
void app.connect();
