// The page's main script: it connects to the host, and draws the tool's result when that arrives.
import '../ui/no-eval.ts';
import '../ui/tokens.css';
import './page.css';
import type { CallToolResult } from '@modelcontextprotocol/client';
import { render } from 'preact';
import { messageOf } from '../base/text.ts';
import { fetchScriptsBy } from '../ui/engines.ts';
import { ignoreRepeats, watchPointer } from '../ui/gestures.ts';
import { app, type Host, HostContext, readHost } from '../ui/host.ts';
import { isEcho, toolNames } from '../ui/requests.ts';
import { NestedContext } from '../ui/view-props.ts';
import { ask, toolOf } from './ask.ts';
import { applyHostLook, presence, reportHeight } from './frame.ts';
import { keepStateOf, orLastRefresh, savedResult } from './kept-state.ts';
import { Outcome } from './outcome.tsx';
import { type Call, Page } from './page.tsx';
import { GridView, PartView } from './part.tsx';
import { worthDrawing } from './quiet.ts';

const main = document.querySelector('main') as HTMLElement;
const isQuiet = 'quiet' in main.dataset;
const nested = { PartView, Outcome, GridView };
let call: Call = { state: 'connecting' };
let host: Host = readHost();
let results = 0;

function draw(next: Call): void {
  call = next;
  render(
    <HostContext.Provider value={host}>
      <NestedContext.Provider value={nested}>
        {(!isQuiet || call.state === 'done') && (
          <Page call={call} onDisplayMode={(mode) => changeHost({ ...host, fullscreen: mode === 'fullscreen' })} />
        )}
      </NestedContext.Provider>
    </HostContext.Provider>,
    main,
  );
}

function changeHost(next: Host): void {
  host = next;
  applyHostLook(host);
  draw(call);
  reportHeight(document.body, host.fullscreen);
}

async function show(given: CallToolResult): Promise<void> {
  const turn = ++results;
  toolNames.ownName = toolOf(given) ?? toolNames.ownName;
  const worthy = isQuiet ? await worthDrawing(given, main.dataset.locale) : given;
  if (turn < results) return;
  keepStateOf(given);
  const result = worthy && (await orLastRefresh(worthy));
  if (turn < results) return;
  draw(result ? { state: 'done', result, turn } : { state: 'waiting' });
  if (isQuiet) reportHeight(document.body, host.fullscreen);
}

app.addEventListener('toolresult', async (result) => {
  // Until it shows a result, the view has made no call.
  if (call.state === 'done' && (await isEcho(result))) return;
  void show(result);
});
app.addEventListener('toolcancelled', ({ reason }) => {
  if (call.state !== 'done') draw({ state: 'cancelled', reason });
});
// A host may grant a display mode in its answer alone, and never put it in its context.
app.addEventListener('hostcontextchanged', ({ displayMode }) =>
  changeHost({ ...readHost(), ...(!displayMode && { fullscreen: host.fullscreen }) }),
);
app.onteardown = () => {
  presence.end();
  return {};
};

app.connect().then(
  () => {
    if (call.state === 'connecting') call = { state: 'waiting' };
    changeHost(readHost());
    const saved = savedResult();
    if (saved && call.state === 'waiting') void show(saved);
  },
  (error: unknown) => draw({ state: 'failed', reason: messageOf(error) }),
);
fetchScriptsBy((hash) => ask(hash, { ask: 'script' }));
ignoreRepeats();
watchPointer();
presence.start();
applyHostLook(host);
draw(call);
