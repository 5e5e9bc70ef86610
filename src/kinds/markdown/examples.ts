// Examples for the shared test suite and the demo. The first is the picture in the manual.
import { RichContent } from 'mcp-vitrine';
import { type Example, textExamples } from '../example.ts';

function notes(): RichContent {
  // #region docs
  return RichContent.markdown(`## Render notes

The **smoke** layer takes half of the time. Before the final pass:

- lower \`volume_steps\` to 64
- read the [Cycles manual](https://docs.blender.org/manual/en/latest/render/cycles/)`);
  // #endregion
}

const everything =
  '# Title\n\n> A *quote* &amp; ~~more~~\n\n3. three\n4. four\n\n- [x] done\n\n| Layer | Seconds |\n| --- | ---: |\n| Sky | 4 |\n\n---\n\n```\na < b &amp;\n```';

export const examples: Example[] = [
  { name: 'notes', content: notes, says: ['The **smoke** layer'], shows: ['The smoke layer', 'Cycles manual'] },
  {
    name: 'everything',
    content: () => RichContent.markdown(everything),
    says: ['| Sky | 4 |'],
    shows: ['A quote & more', '☑ done', 'a < b &amp;'],
  },
  { name: 'empty', content: () => RichContent.markdown(''), says: ['Markdown'], shows: ['no text'] },
  ...textExamples((text) =>
    RichContent.markdown(
      `# ${text}\n\n${text}\n\n- ${text}\n- [A link](javascript:console.error('ran')) ![A picture](https://example.org/a.png)`,
    ),
  ),
];
