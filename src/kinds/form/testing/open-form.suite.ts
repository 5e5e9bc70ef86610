import { RichContent } from 'mcp-vitrine';
import { expect } from 'vitest';
import { openView } from '../../../../test/support/browser.ts';

/** Opens a form whose tool keeps what it is given. The other options are those of `openView`. */
export async function openForm(
  schema,
  { values, title, reply = () => RichContent.markdown('Saved'), ...options } = {},
) {
  const calls = [];
  const save = (args) => reply(calls.push(args), args);
  const opened = await openView(() => RichContent.form(schema, { values, title, submitTool: 'save' }), {
    tools: { save },
    ...options,
  });
  const { view, button, sees } = opened;
  const field = (label) => view.getByLabel(new RegExp(`^${label}$`)).and(view.locator('input, select, textarea'));
  const submit = async () => {
    const before = calls.length;
    await button('Submit').click();
    await expect.poll(() => calls.length).toBe(before + 1);
    await sees('Saved');
    return calls.at(-1);
  };
  /** The notes of the controls that are marked as wrong. */
  const marks = () =>
    view
      .locator('[aria-invalid="true"]')
      .evaluateAll((all) =>
        all.map((each) => document.getElementById(each.getAttribute('aria-describedby')).textContent),
      );
  return { ...opened, calls, field, submit, marks };
}
