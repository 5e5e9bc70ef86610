import { oneLine } from '../../../base/text.ts';
import type { Picked } from '../../../ui/picking.ts';
import { MAX_TEXT_LENGTH, selectedNode } from '../types.ts';
import { type OutlineNode, pathOf } from './outline.ts';

const NAMED_ANCESTORS = 3;

export function pickedNode(node: OutlineNode): [id: number, picked: Picked] {
  const { id, ownId, label, detail } = node;
  const path = pathOf(node);
  const item = selectedNode(ownId, path, detail);
  const steps = [...path.slice(-1 - NAMED_ANCESTORS, -1).map((step) => oneLine(step, 30)), oneLine(label, 80)];
  const facts = [ownId !== undefined && `id ${oneLine(JSON.stringify(ownId), 120)}`, detail && oneLine(detail, 60)];
  const said = facts.filter(Boolean).join(', ');
  const line = steps.join(' / ') + (said && ` (${said})`);
  return [id, { item, line, abridged: line.includes('…'), partial: [...path, detail ?? ''].some(mayBeCut) }];
}

/** Without an id, a node is known by its labels, and what was cut off from one of those may differ. */
export function canBeKnownAgain(node: OutlineNode): boolean {
  return node.ownId !== undefined || !pathOf(node).some(mayBeCut);
}

/** A cut never parts a pair of surrogates, so it may come one early. */
function mayBeCut(text: string): boolean {
  return text.length >= MAX_TEXT_LENGTH - 1 && text.endsWith('…');
}
