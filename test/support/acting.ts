// Opens content whose actions call a tool that records their selections, and whose refresh a test steers.
import { skillSuccess } from 'mcp-vitrine';
import { settled } from '../../scripts/stage.ts';
import { openView } from './browser.ts';

/**
 * The `actions` name the tool `use`. `server.content` is what the next refresh gives, and `got` presses a button and
 * gives its tool's selection.
 */
export async function openActing(first, actions, options) {
  const [server, calls] = [{ content: first }, []];
  const make = () => server.content.withActions(actions).withRefresh({ tool: 'subject' });
  const use = ({ selection }) => skillSuccess(`Call ${calls.push(selection)}`);
  const opened = await openView(make, { tools: { use }, ...options });
  const { page, view, button, sees } = opened;
  return {
    ...opened,
    server,
    calls,
    async turnTo(content) {
      server.content = content;
      await button('Refresh').click();
      await settled(page, view);
    },
    async got(name = 'Use') {
      const before = calls.length;
      await button(name).click();
      await sees(`Call ${before + 1}`);
      return calls[before];
    },
  };
}
