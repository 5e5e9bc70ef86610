// The root of the preview's page: the header, the lists, and the panel for what the person has chosen.
import '../../ui/no-eval.ts';
import '../../ui/tokens.css';
import '../../viewer/page.css';
import { render, type VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Empty, Loading, Problem } from '../../ui/components.tsx';
import { embeddedData, type PreviewSettings, type ServerStatus } from '../api.ts';
import { PROFILES, type Profile } from '../profiles.ts';
import { type Appearance, type Choice, readAddress, writeAddress } from './address.ts';
import { useStatus } from './connection.ts';
import { Select } from './controls.tsx';
import { Listings, type Lists, useLists } from './lists.tsx';
import { ServerNews, ServerState } from './server-state.tsx';
import './styles.css';
import './preview.css';
import { ResourcePanel } from './resource-panel.tsx';
import type { HostSettings } from './shown-call.tsx';
import { TemplatePanel } from './template-panel.tsx';
import { ToolPanel } from './tool-panel.tsx';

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
  const [appearance, setAppearance] = useState(asked.appearance);
  const [faults, setFaults] = useState(asked.faults);
  const { host = 'standard', theme = systemTheme, width = '720' } = appearance;
  const hostSettings = {
    sandboxUrl: settings.sandboxUrl,
    profile: PROFILES[host] as Profile,
    theme,
    width: Number(width),
  };
  const name = status?.name ?? settings.serverName;
  const firstTool = lists.tool.items?.[0]?.name;

  useLayoutEffect(() => document.documentElement.style.setProperty('color-scheme', theme), [theme]);
  useLayoutEffect(() => writeAddress(choice, appearance), [choice, appearance]);
  useLayoutEffect(() => {
    if (!choice && firstTool !== undefined) setChoice({ kind: 'tool', id: firstTool });
  }, [firstTool]);

  function choose(kind: Choice['kind'], id: string): void {
    if (choice) drafts.set(`${choice.kind} ${choice.id}`, choice.input);
    setChoice({ kind, id, input: drafts.get(`${kind} ${id}`) });
    setFaults([]);
    scrollTo(0, 0);
  }
  function changeAppearance(changes: Appearance): void {
    setAppearance({ ...appearance, ...changes });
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
            onChange={(value) => changeAppearance({ host: value })}
            options={Object.entries(PROFILES).map(([each, { about }]) => [each, `${each}: ${about}`])}
          />
          <Select
            label="Width"
            value={width}
            onChange={(value) => changeAppearance({ width: value })}
            options={[...new Set([...WIDTHS, width])].map((each) => [each, `${each} px`])}
          />
          <Select<'light' | 'dark'>
            label="Theme"
            value={theme}
            onChange={(value) => changeAppearance({ theme: value })}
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
            hostSettings={hostSettings}
            status={status}
            onChange={(changes) => setChoice((before) => before && { ...before, ...changes })}
          />
        </div>
      </main>
    </>
  );
}

interface PanelProps {
  choice: Choice | undefined;
  lists: Lists;
  hostSettings: HostSettings;
  status: ServerStatus | undefined;
  onChange(changes: Partial<Choice>): void;
}

/** The panel for what is chosen, or the reason that there is none. */
function Panel({ choice, lists, hostSettings, status, onChange }: PanelProps): VNode | null {
  const { items, problem } = lists[choice?.kind ?? 'tool'];
  const tool = lists.tool.items?.find(({ name }) => choice?.kind === 'tool' && name === choice.id);
  const isUnknownTool = choice?.kind === 'tool' && items !== undefined && !tool;
  // A tool that turns up later is not run by a link that was opened long before.
  useLayoutEffect(() => void (isUnknownTool && onChange({ runs: false })), [isUnknownTool]);
  // A read is made again after a restart, but not after a start that it may itself have needed.
  const generation = useRef(0);
  if (status?.state === 'running' && (status.cause !== 'need' || status.isRemote))
    generation.current = status.generation;

  if (choice?.kind === 'resource') {
    const listed = lists.resource.items?.find(({ uri }) => uri === choice.id);
    return <ResourcePanel {...listed} uri={choice.id} generation={generation.current} />;
  }
  if (!items) return problem ? null : <Loading />;
  if (!choice) return <Empty>Choose a tool or a resource.</Empty>;
  if (tool)
    return (
      <ToolPanel
        tool={tool}
        tools={lists.tool}
        choice={choice}
        hostSettings={hostSettings}
        status={status}
        onChange={onChange}
      />
    );
  const template = lists.template.items?.find(
    ({ uriTemplate }) => choice.kind === 'template' && uriTemplate === choice.id,
  );
  if (template)
    return <TemplatePanel {...template} choice={choice} generation={generation.current} onChange={onChange} />;
  return <Problem message={`The server has no ${choice.kind} "${choice.id}". Choose one from the list.`} />;
}

document.body.className = 'preview';
render(<Preview />, document.body.appendChild(document.createElement('div')));
