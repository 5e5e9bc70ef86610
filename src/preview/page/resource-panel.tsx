// biome-ignore-all lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard.
import type { ReadResourceResult } from '@modelcontextprotocol/client';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { clip, count, messageOf } from '../../base/text.ts';
import { CompiledTemplate } from '../../template/uri-template.ts';
import { Loading, Problem } from '../../ui/components.tsx';
import { useAsync } from '../../ui/use-async.ts';
import { forward } from './forward.ts';

const MAX_SHOWN_LENGTH = 100_000;

interface Described {
  name: string;
  description?: string | undefined;
}

export function ResourcePanel({ name, description, uri }: Described & { uri: string }): VNode {
  return (
    <div class="stack">
      <Heading name={name} description={description} address={uri} />
      <Contents request={useMemo(() => ({ uri }), [uri])} />
    </div>
  );
}

export function TemplatePanel({ name, description, uriTemplate }: Described & { uriTemplate: string }): VNode {
  const [values, setValues] = useState<Record<string, string>>({});
  const [request, setRequest] = useState<{ uri: string }>();
  let template: CompiledTemplate;
  try {
    template = new CompiledTemplate(uriTemplate);
  } catch (error) {
    return <Problem message={messageOf(error)} />;
  }
  const uri = template.expand(Object.fromEntries(Object.entries(values).filter(([, value]) => value !== '')));
  const submit = (event: Event): void => {
    event.preventDefault();
    setRequest({ uri });
  };
  return (
    <div class="stack">
      <Heading name={name} description={description} address={uriTemplate} />
      <form class="row variables" onSubmit={submit}>
        {[...new Set(template.variables.map((variable) => variable.name))].map((variable) => (
          <label key={variable} class="row">
            {variable}
            <input class="input" onInput={(event) => setValues({ ...values, [variable]: event.currentTarget.value })} />
          </label>
        ))}
        <button type="submit" class="button primary">
          Read
        </button>
        <code class="hint">{uri}</code>
      </form>
      {request && <Contents request={request} />}
    </div>
  );
}

function Heading({ name, description, address }: Described & { address: string }): VNode {
  return (
    <div>
      <h2 class="title">{name}</h2>
      <p class="message">{description}</p>
      <code class="hint">{address}</code>
    </div>
  );
}

function Contents({ request }: { request: { uri: string } }): VNode {
  const { value, error, retry } = useAsync(useMemo(() => () => forward('resources/read', request), [request]));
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
