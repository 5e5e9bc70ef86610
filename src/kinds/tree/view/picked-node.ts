import { oneLine } from '../../../base/text.ts';
import type { Picked } from '../../../ui/picking.ts';
import { type OutlineNode, pathOf } from './outline.ts';

const NAMED_ANCESTORS = 3;

export function pickedNode(node: OutlineNode): [id: number, picked: Picked] {
  const { id, ownId, label, detail } = node;
  const path = pathOf(node);
  const item = { ...(ownId !== undefined && { id: ownId }), label, ...(detail && { detail }), path };
  const steps = [...path.slice(-1 - NAMED_ANCESTORS, -1).map((step) => oneLine(step, 30)), oneLine(label, 80)];
  const facts = [ownId !== undefined && `id ${oneLine(JSON.stringify(ownId), 120)}`, detail && oneLine(detail, 60)];
  const said = facts.filter(Boolean).join(', ');
  const line = steps.join(' / ') + (said && ` (${said})`);
  return [id, { item, line, abridged: line.includes('…') }];
}
