// Some hosts send no result after a reload. Where they keep a view's state, the handle is enough to draw it again.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { heldHandle, textOf } from '../protocol/result-text.ts';
import { HELD_LEAD, isHandle, resultUri } from '../protocol/view-protocol.ts';
import { app } from '../ui/app.ts';

export function saveResult(result: CallToolResult): void {
  const offered = app.getHostCapabilities()?.viewState;
  const handle = offered && !offered.readOnly && heldHandle(textOf(result));
  // A refusal only matters after a reload, and the page then tells the person to run the tool again.
  if (handle) app.setViewState({ handle }).catch(() => {});
}

export function savedResult(): CallToolResult | undefined {
  const handle = app.getHostContext()?.viewState?.handle;
  return isHandle(handle) ? { content: [{ type: 'text', text: HELD_LEAD + resultUri(handle) }] } : undefined;
}
