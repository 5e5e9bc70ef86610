// The controls that hold other fields.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { CLOSE_ICON, IconButton } from '../../../ui/components.tsx';
import { innerId, withEdit, without } from './state/edits.ts';
import { mayBeEmpty, type NestingProps } from './state/field.ts';

export function Group({ field, edit, change, draw }: NestingProps<'group'>): VNode {
  const { slot, shape, label, children, optional, included, locked } = field;
  // Half a date cannot be taken out of a picker except by making it anew.
  const [removals, setRemovals] = useState(0);
  const remove = (): void => {
    keepFocus();
    setRemovals(removals + 1);
    change((edits) => withEdit(without(edits, slot.id), slot, { included: false }));
  };
  const isTuple = shape.type === 'tuple';
  return (
    <>
      {children && (
        <div key={removals} class={isTuple ? 'field-tuple' : 'field-grid'}>
          {children.map((child) =>
            draw(child, isTuple && /^\d+$/.test(child.label) ? `${label} ${child.label}` : undefined),
          )}
        </div>
      )}
      {!included && (
        <div class="row">
          {!locked && <AddButton label={label} onClick={() => edit({ included: true })} />}
          {optional && <span class="hint">Left out until it is added or filled in.</span>}
        </div>
      )}
      {included && optional && !locked && (
        <button type="button" class="button field-add" aria-label={`Remove ${label}`} data-once onClick={remove}>
          Remove
        </button>
      )}
    </>
  );
}

export function List({ field, edit, change, draw }: NestingProps<'list'>): VNode {
  const { slot, shape, label, items, children = [], locked } = field;
  const add = (): void => edit({ items: [...items, { key: (items.at(-1)?.key ?? -1) + 1 }] });
  const remove = (key: number): void => {
    keepFocus();
    const others = items.filter((item) => item.key !== key);
    change((edits) => withEdit(without(edits, innerId(slot.id, key)), slot, { items: others }));
  };
  return (
    <>
      {children.map((child, index) => (
        <div key={child.slot.id} class="field-item">
          {draw(child, `${label} ${index + 1}`)}
          {!locked && (
            // The next item slides under the pointer, where the second click of a double click would remove it too.
            <span data-once>
              <IconButton
                label={`Remove ${label} ${index + 1}`}
                path={CLOSE_ICON}
                onClick={() => remove(items[index]?.key as number)}
              />
            </span>
          )}
        </div>
      ))}
      {!locked && !(items.length >= Number(shape.schema.maxItems)) && (
        <AddButton key="add" label={label} onClick={add} stays />
      )}
    </>
  );
}

export function Union({ field, edit, draw }: NestingProps<'union'>): VNode {
  const { label, branch, options, children = [], locked } = field;
  return (
    <>
      <select
        class="input"
        aria-label={`Kind of ${label}`}
        value={branch}
        disabled={locked}
        onChange={({ currentTarget }) => edit({ branch: Number(currentTarget.value) })}
      >
        {(branch < 0 || mayBeEmpty(field)) && <option value={-1}>None</option>}
        {options.map((option, index) => (
          <option key={index} value={index}>
            {option}
          </option>
        ))}
      </select>
      {children.map((child) => draw(child, label))}
    </>
  );
}

interface AddProps {
  label: string;
  onClick(): void;
  /** It is still there after a click, so it keeps the focus and may be clicked again at once. */
  stays?: boolean;
}

export function AddButton({ label, onClick, stays }: AddProps): VNode {
  const add = (): void => {
    if (!stays) keepFocus();
    onClick();
  };
  return (
    <button
      type="button"
      class="button field-add"
      aria-label={`Add to ${label}`}
      data-once={stays ? undefined : true}
      onClick={add}
    >
      Add
    </button>
  );
}

/** A button that is about to go hands the focus to its group. */
function keepFocus(): void {
  document.activeElement?.closest('fieldset')?.focus();
}
