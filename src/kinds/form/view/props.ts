import type { VNode } from 'preact';
import type { Edit, Edits } from './state/edits.ts';
import type { Control, Field } from './state/field.ts';

export type Change = (update: (edits: Edits) => Edits) => void;

export interface ControlProps<Name extends Control['control']> {
  field: Field & { control: Name };
  /** The id and ARIA attributes of the control. */
  attributes: { id: string; 'aria-required': boolean };
  edit(edit: Edit): void;
}

/** For a field with others inside it. */
export interface NestingProps<Name extends Control['control']> extends Omit<ControlProps<Name>, 'attributes'> {
  change: Change;
  draw(child: Field, quietLabel?: string): VNode;
}
