// Draws Markdown from its tokens. Raw HTML in it shows as text.
import type { MarkedToken, Token, Tokens } from 'marked';
import { type ComponentChildren, h, type VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { cutPoint, isOpenable } from '../../../base/text.ts';
import { useAsync } from '../../../ui/async.ts';
import { Empty, Loading, Problem } from '../../../ui/components.tsx';
import { loadEngine } from '../../../ui/engines.ts';
import { type Follow, Link, useLinks } from '../../../ui/link.tsx';
import type { ViewProps } from '../../../ui/view-props.ts';
import type { MarkdownViewData } from '../types.ts';
import type * as Engine from './engines/markdown.ts';
import './styles.css';

const BATCH_LENGTH = 20_000;
const MAX_FIGURE_LENGTH = 48;
const LEAST_SENTENCE_LENGTH = 24;

export function MarkdownView({ view: { text } }: ViewProps<MarkdownViewData>): VNode {
  const { follow, refusal } = useLinks();
  const [length, setLength] = useState(BATCH_LENGTH);
  const { value: engine, error } = useAsync(useMemo(() => () => loadEngine<typeof Engine>('markdown'), []));
  const blocks = useMemo(() => {
    const tokens = engine?.lex(text.slice(0, cutPoint(text, length)).replace(/^\ufeff/, ''));
    return tokens && draw(tokens, follow);
  }, [engine, text, length, follow]);
  if (text.trim() === '') return <Empty>There is no text.</Empty>;
  if (!blocks) return error ? <Problem message={error} /> : <Loading />;
  return (
    <div class="stack">
      <div class="markdown">{blocks}</div>
      {length < text.length && (
        <button type="button" class="button" onClick={() => setLength(length * 2)}>
          Show more
        </button>
      )}
      {refusal && <Problem message={refusal} />}
    </div>
  );
}

function draw(tokens: Token[], follow: Follow): ComponentChildren[] {
  return tokens.map((token) => drawToken(token as MarkedToken, follow));
}

function drawToken(token: MarkedToken, follow: Follow): ComponentChildren {
  const inner = (): ComponentChildren => ('tokens' in token && token.tokens ? draw(token.tokens, follow) : null);
  switch (token.type) {
    case 'space':
      return null;
    case 'def':
      // The lexer takes a short footnote for the definition of a link.
      return token.tag.startsWith('^') ? <p dir="auto">{token.raw}</p> : null;
    case 'text':
      return inner() ?? withEntities(token.text);
    case 'escape':
      return token.text;
    case 'paragraph':
      return <p dir="auto">{inner()}</p>;
    case 'heading':
      return h(`h${token.depth}`, { dir: 'auto' }, inner());
    case 'strong':
    case 'em':
    case 'del':
    case 'blockquote':
      return h(token.type, null, inner());
    case 'br':
    case 'hr':
      return h(token.type, null);
    case 'codespan':
      return <code>{token.text}</code>;
    case 'code':
      return <pre>{token.text}</pre>;
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'list':
      return h(
        token.ordered ? 'ol' : 'ul',
        { dir: 'auto', start: token.ordered ? token.start : undefined } as object,
        draw(token.items, follow),
      );
    case 'list_item':
      return <li>{inner()}</li>;
    case 'table':
      return drawTable(token, follow);
    case 'link':
      return drawLink(token.href, inner(), follow);
    case 'image':
      return /^data:image\//i.test(token.href) ? (
        <img src={token.href} alt={token.text} />
      ) : (
        drawLink(token.href, token.text || 'Image', follow)
      );
    default:
      return 'block' in token && token.block ? <p class="plain">{token.raw}</p> : token.raw;
  }
}

/** Where the host opens no links, the address is shown after the label. */
function drawLink(href: string, label: ComponentChildren, follow: Follow): ComponentChildren {
  const url = withEntities(href);
  if (!isOpenable(url)) return label;
  if (!follow) return [label, String(label) === url ? null : ` (${url})`];
  return (
    <Link url={url} onOpen={() => follow(url)}>
      {label}
    </Link>
  );
}

function drawTable({ header, rows }: Tokens.Table, follow: Follow): VNode {
  const cells = (tag: 'th' | 'td', row: Tokens.TableCell[]): VNode =>
    h(
      'tr',
      null,
      row.map(({ text, tokens, align }) =>
        h(tag, { style: { textAlign: align ?? 'start' }, class: cellClass(text) }, draw(tokens, follow)),
      ),
    );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard.
    <div class="markdown-table" dir="auto" tabIndex={0}>
      <table>
        <thead>{cells('th', header)}</thead>
        <tbody>{rows.map((row) => cells('td', row))}</tbody>
      </table>
    </div>
  );
}

/** A figure must not break at the hyphen of a date or the space in `1 200 €`, nor a sentence after every word. */
function cellClass(text: string): string | undefined {
  if (text.length <= MAX_FIGURE_LENGTH && /\d/.test(text) && !/\p{L}{4,}\s|\s\p{L}{4,}/u.test(text)) return 'whole';
  return text.length > LEAST_SENTENCE_LENGTH ? 'sentence' : undefined;
}

/** Decodes entities such as `&amp;`. Only each entity goes to the HTML parser, so no markup is ever parsed. */
function withEntities(text: string): string {
  return text.replace(
    /&#?\w{1,32};/g,
    (entity) => new DOMParser().parseFromString(`<body>${entity}`, 'text/html').body.textContent ?? entity,
  );
}
