// The address may name a `tool` to run at once, with its `args`, and a `host` profile, `theme` and `width`.
import '../../ui/no-eval.ts';
import '../../ui/tokens.css';
import '../../viewer/page.css';
import type { Resource, ResourceTemplateType, Tool } from '@modelcontextprotocol/client';
import { render, type VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { Empty } from '../../ui/components.tsx';
import type { PreviewSettings } from '../api.ts';
import { embeddedData } from '../embed.ts';
import { PROFILES, type Profile } from '../profiles.ts';
import { forward } from './forward.ts';
import { Listing } from './listing.tsx';
import { ResourcePanel, TemplatePanel } from './resource-panel.tsx';
import { ToolPanel } from './tool-panel.tsx';
import './styles.css';

const WIDTHS = ['360', '494', '720', '1000'];
const { sandboxUrl, serverName } = embeddedData<PreviewSettings>();
const asked = new URLSearchParams(location.search);

function Preview(): VNode {
  const [chosen, setChosen] = useState<Tool | Resource | ResourceTemplateType>();
  const [runWith, setRunWith] = useState<string>();
  const [host, setHost] = useState(asked.get('host') ?? 'standard');
  const [theme, setTheme] = useState(
    asked.get('theme') ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'),
  );
  const [width, setWidth] = useState(asked.get('width') ?? '720');
  useLayoutEffect(() => document.documentElement.style.setProperty('color-scheme', theme), [theme]);

  const choose = (item: typeof chosen): void => {
    setChosen(item);
    setRunWith(undefined);
  };
  const openFirst = (tools: Tool[]): void => {
    const named = tools.find(({ name }) => name === asked.get('tool'));
    if (chosen) return;
    setChosen(named ?? tools[0]);
    setRunWith(named && (asked.get('args') ?? ''));
  };
  const lists = { current: chosen, onChoose: choose };
  const profile = (PROFILES[host] ?? PROFILES.standard) as Profile;
  const stage = {
    sandboxUrl,
    profile,
    theme: theme === 'dark' ? ('dark' as const) : ('light' as const),
    width: Number(width),
  };

  return (
    <>
      <header class="row">
        <h1 class="title">{serverName}</h1>
        <Choice
          label="Host"
          value={host}
          onChange={setHost}
          options={Object.entries(PROFILES).map(([name, { about }]) => [name, `${name}: ${about}`])}
        />
        <Choice
          label="Width"
          value={width}
          onChange={setWidth}
          options={[...new Set([...WIDTHS, width])].map((each) => [each, `${each} px`])}
        />
        <Choice
          label="Theme"
          value={theme}
          onChange={setTheme}
          options={[
            ['light', 'Light'],
            ['dark', 'Dark'],
          ]}
        />
      </header>
      <nav class="stack">
        <Listing<Tool>
          {...lists}
          title="Tools"
          load={(cursor) => forward('tools/list', { cursor }).then((page) => [page.tools, page.nextCursor])}
          labelOf={({ name }) => name}
          onLoaded={openFirst}
        />
        <Listing<Resource>
          {...lists}
          title="Resources"
          load={(cursor) => forward('resources/list', { cursor }).then((page) => [page.resources, page.nextCursor])}
          labelOf={({ uri }) => uri}
        />
        <Listing<ResourceTemplateType>
          {...lists}
          title="Templates"
          load={(cursor) =>
            forward('resources/templates/list', { cursor }).then((page) => [page.resourceTemplates, page.nextCursor])
          }
          labelOf={({ uriTemplate }) => uriTemplate}
        />
      </nav>
      <main>
        {!chosen && <Empty>Choose a tool or a resource.</Empty>}
        {chosen && 'inputSchema' in chosen && (
          <ToolPanel key={chosen.name} tool={chosen} stage={stage} runWith={runWith} />
        )}
        {chosen && 'uri' in chosen && <ResourcePanel {...chosen} />}
        {chosen && 'uriTemplate' in chosen && <TemplatePanel key={chosen.uriTemplate} {...chosen} />}
      </main>
    </>
  );
}

function Choice({
  label,
  value,
  options,
  onChange,
}: {
  label: string;
  value: string;
  options: string[][];
  onChange(value: string): void;
}): VNode {
  return (
    <select
      class="input"
      aria-label={label}
      title={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

document.body.className = 'preview';
render(<Preview />, document.body.appendChild(document.createElement('div')));
