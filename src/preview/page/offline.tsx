// The page that `call --html` saves. It holds the whole result, and answers the view as the server would.
import '../../ui/no-eval.ts';
import '../../ui/tokens.css';
import '../../viewer/page.css';
import '../../ui/components.css';
import type { CallToolRequestParams } from '@modelcontextprotocol/client';
import { render, type VNode } from 'preact';
import { useState } from 'preact/hooks';
import { answerView } from '../../delivery/viewing/answer-view.ts';
import { VIEW_TOOL, type ViewRequest } from '../../protocol/view-protocol.ts';
import { embeddedData, type Forward, type Snapshot } from '../api.ts';
import { PROFILES, type Profile } from '../profiles.ts';
import { Frame, type ViewEvent } from './frame.tsx';
import { Sides, withEvent } from './sides.tsx';
import './styles.css';
import { OpenRecord, type OpenResult } from '../../store/open-record.ts';

const { tool, args, result, html, stored } = embeddedData<Snapshot>();
const ending = { result };
const theme = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
const opened = stored && OpenRecord.from(stored, () => ({ timeZone: 'UTC' })).then(withoutRefresh);

/** No refresh could reach a server from here. */
function withoutRefresh(open: OpenRecord): OpenResult {
  const result = open as OpenResult;
  for (const { content } of result.root.walk()) delete content.refresh;
  return result;
}

const forward = (async (_method: string, { name, arguments: given }: CallToolRequestParams) => {
  if (name !== VIEW_TOOL || !opened) {
    return { isError: true, content: [{ type: 'text', text: 'This is a saved page, so it cannot reach the server.' }] };
  }
  const text = await answerView(await opened, given as unknown as ViewRequest);
  return { content: [{ type: 'text', text }] };
}) as unknown as Forward;

function Saved(): VNode {
  const [events, setEvents] = useState<ViewEvent[]>([]);
  return (
    <main class="stack">
      <div>
        <h1 class="title">{tool}</h1>
        <code class="hint">{JSON.stringify(args)}</code>
      </div>
      <Sides width={720} result={result} events={events}>
        <Frame
          page={{ html, csp: {} }}
          args={args}
          ending={ending}
          forward={forward}
          profile={PROFILES.standard as Profile}
          theme={theme}
          onEvent={(event) => setEvents((before) => withEvent(before, event))}
        />
      </Sides>
    </main>
  );
}

document.title = tool;
document.documentElement.style.colorScheme = theme;
render(<Saved />, document.body.appendChild(document.createElement('div')));
