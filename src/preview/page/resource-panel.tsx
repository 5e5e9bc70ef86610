// The panel that reads a resource and shows its contents.
// biome-ignore-all lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard.
import type { ReadResourceResult } from '@modelcontextprotocol/client';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { clip, count } from '../../base/text.ts';
import { useAsync } from '../../ui/async.ts';
import { Loading, Problem } from '../../ui/components.tsx';
import { forward } from './connection.ts';

const MAX_SHOWN_LENGTH = 100_000;

export interface Described {
  name?: string;
  description?: string | undefined;
}

/** The resource is read again when `generation` changes, as it does after a restart. */
export function ResourcePanel({
  name,
  description,
  uri,
  generation,
}: Described & { uri: string; generation: number }): VNode {
  const [request, setRequest] = useState({ uri });
  return (
    <div class="stack">
      <Heading name={name} description={description} address={uri} />
      <div>
        <button type="button" class="button" onClick={() => setRequest({ uri })}>
          Read again
        </button>
      </div>
      <Contents request={request} generation={generation} />
    </div>
  );
}

export function Heading({ name, description, address }: Described & { address: string }): VNode {
  return (
    <div>
      <h2 class="title">{name ?? address}</h2>
      <p class="message">{description}</p>
      <code class="hint">{address}</code>
    </div>
  );
}

export function Contents({ request, generation }: { request: { uri: string }; generation: number }): VNode {
  const unwanted = useMemo(() => new AbortController(), [request, generation]);
  useLayoutEffect(() => () => unwanted.abort(), [unwanted]);
  const { value, error, retry } = useAsync(
    useMemo(() => () => forward('resources/read', request, unwanted.signal), [unwanted]),
  );
  if (!value) return error === undefined ? <Loading /> : <Problem message={error} retry={retry} />;
  return <div class="stack">{value.contents.map(drawContent)}</div>;
}

function drawContent(content: ReadResourceResult['contents'][number]): VNode {
  const { mimeType = 'No MIME type' } = content;
  const size =
    'text' in content
      ? count(content.text.length, 'character')
      : `${count(content.blob.length, 'character')} of base64`;
  return (
    <>
      <p class="hint">
        {mimeType}, {size}
      </p>
      {'text' in content && (
        <pre class="output" tabIndex={0}>
          {clip(content.text, MAX_SHOWN_LENGTH)}
        </pre>
      )}
      {'blob' in content && mimeType.startsWith('image/') && (
        <img class="blob" src={`data:${mimeType};base64,${content.blob}`} alt={content.uri} />
      )}
    </>
  );
}
