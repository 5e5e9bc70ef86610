import type { ComponentChildren, VNode } from 'preact';
import { literalPattern } from '../../../base/text.ts';
import { Twisty } from '../../../ui/tree.tsx';
import { sizeText } from '../sketch.ts';
import type { Branch } from './outline.ts';

export function RowContent({ branch, search }: { branch: Branch; search: string }): VNode {
  const { step, type, text, path } = branch.node;
  const isIndex = path === undefined && typeof step === 'number';
  return (
    <>
      <Twisty opens={branch.size > 0} />
      <span class={`json-key${isIndex ? ' json-index' : ''}${path ? ' json-match' : ''}`}>
        <bdi dir="ltr">{marked(path ?? (String(step) || '""'), search)}</bdi>
      </span>
      {branch.size > 0 && <span class="json-size">{sizeText(type, branch.size)}</span>}
      {!branch.isOpen && (
        <span class="json-value" data-type={type}>
          {marked(type === 'string' ? JSON.stringify(text) : text, search)}
        </span>
      )}
    </>
  );
}

function marked(text: string, search: string): ComponentChildren {
  if (!search) return text;
  const pieces = text.split(new RegExp(`(${literalPattern(search)})`, 'iu'));
  return pieces.map((piece, index) => (index % 2 ? <mark key={index}>{piece}</mark> : piece));
}
