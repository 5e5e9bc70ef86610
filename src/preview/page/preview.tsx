import '../../ui/no-eval.ts';
import '../../ui/tokens.css';
import '../../viewer/page.css';
import { render, type VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { Problem } from '../../ui/components.tsx';
import type { PreviewSettings } from '../api.ts';
import { embeddedData } from '../embed.ts';
import { PROFILES, type Profile } from '../profiles.ts';
import { type Choice, type Look, readAddress, writeAddress } from './address.ts';
import { useStatus } from './connection.ts';
import { Listings } from './listing.tsx';
import { Panel } from './panel.tsx';
import { Select } from './select.tsx';
import { ServerNews, ServerState } from './server-state.tsx';
import { useLists } from './use-lists.ts';
import './styles.css';
import './preview.css';

const WIDTHS = ['360', '494', '720', '1000'];
const settings = embeddedData<PreviewSettings>();
const asked = readAddress();
const systemTheme = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
/** What was typed for each tool and template, for when the person comes back to it. */
const drafts = new Map<string, string | undefined>();

function Preview(): VNode {
  const status = useStatus(settings.status);
  const lists = useLists(status);
  const [choice, setChoice] = useState(asked.choice);
  const [look, setLook] = useState(asked.look);
  const [faults, setFaults] = useState(asked.faults);
  const { host = 'standard', theme = systemTheme, width = '720' } = look;
  const stage = { sandboxUrl: settings.sandboxUrl, profile: PROFILES[host] as Profile, theme, width: Number(width) };
  const name = status?.name ?? settings.serverName;
  const firstTool = lists.tool.items?.[0]?.name;

  useLayoutEffect(() => document.documentElement.style.setProperty('color-scheme', theme), [theme]);
  useLayoutEffect(() => writeAddress(choice, look), [choice, look]);
  useLayoutEffect(() => {
    if (!choice && firstTool !== undefined) setChoice({ kind: 'tool', id: firstTool });
  }, [firstTool]);

  function choose(kind: Choice['kind'], id: string): void {
    if (choice) drafts.set(`${choice.kind} ${choice.id}`, choice.input);
    setChoice({ kind, id, input: drafts.get(`${kind} ${id}`) });
    setFaults([]);
    scrollTo(0, 0);
  }
  function changeLook(changes: Look): void {
    setLook({ ...look, ...changes });
    setFaults([]);
  }

  return (
    <>
      <header class="row">
        <h1 class="title">{name}</h1>
        {status && <ServerState status={status} />}
        <div class="row look">
          <Select
            label="Host"
            value={host}
            onChange={(value) => changeLook({ host: value })}
            options={Object.entries(PROFILES).map(([each, { about }]) => [each, `${each}: ${about}`])}
          />
          <Select
            label="Width"
            value={width}
            onChange={(value) => changeLook({ width: value })}
            options={[...new Set([...WIDTHS, width])].map((each) => [each, `${each} px`])}
          />
          <Select<'light' | 'dark'>
            label="Theme"
            value={theme}
            onChange={(value) => changeLook({ theme: value })}
            options={[
              ['light', 'Light'],
              ['dark', 'Dark'],
            ]}
          />
        </div>
      </header>
      <Listings lists={lists} choice={choice} showsProblems={!status || status.state === 'running'} onChoose={choose} />
      <main>
        {status && <ServerNews status={status} />}
        <div class="stack">
          {faults.length > 0 && <Problem message={faults.join('\n')} />}
          <Panel
            key={choice && `${choice.kind} ${choice.id}`}
            choice={choice}
            lists={lists}
            stage={stage}
            status={status}
            onChange={(changes) => setChoice((before) => before && { ...before, ...changes })}
          />
        </div>
      </main>
    </>
  );
}

document.body.className = 'preview';
render(<Preview />, document.body.appendChild(document.createElement('div')));
