import type { ComponentChildren, VNode } from 'preact';
import type { Json } from '../../../base/json.ts';
import { stringOf } from '../../../base/json.ts';
import { oneLine } from '../../../base/text.ts';
import { IconButton } from '../../../ui/components.tsx';
import { shapeOf } from '../schema.ts';
import { type Entry, entryFor, innerSlot } from './entry.ts';
import { ChoiceInput, ChoicesInput, type InputProps, JsonInput, NumberInput, TextInput } from './inputs.tsx';
import type { Problems } from './problems.ts';

const REMOVE_ICON = 'M4 4l8 8M12 4l-8 8';

interface FieldProps {
  entry: Entry;
  problems: Problems;
  onChange(entry: Entry): void;
  /** For a field that its surroundings already name: it is read out, but not shown. */
  quietLabel?: string | undefined;
}

export function Field({ entry, problems, onChange, quietLabel }: FieldProps): VNode | null {
  const { shape, slot, key } = entry;
  const id = `field-${key}`;
  const problem = problems.get(key);
  const description = stringOf(shape.schema.description);
  const change = (changes: Partial<Entry>): void => onChange({ ...entry, ...changes, touched: true });
  const mandatory = slot.required && !shape.nullable && shape.type !== 'boolean';
  const labelClass =
    quietLabel === undefined ? `field-label${mandatory && !entry.children ? ' mandatory' : ''}` : 'visually-hidden';
  const label = quietLabel ?? entry.label;
  const aria = { 'aria-describedby': problem || description ? `${id}-notes` : undefined };
  const notes = (problem || description) && (
    <p id={`${id}-notes`} class={problem ? 'hint field-problem' : 'hint'} dir="auto">
      {problem ?? description}
    </p>
  );
  const control = { id, ...aria, 'aria-invalid': Boolean(problem), 'aria-required': mandatory };
  const input: InputProps = { entry, control, onChange: change };

  const single = (element: VNode, wide = false): VNode => (
    <div class="field" data-wide={wide}>
      <label class={labelClass} for={id} dir="auto">
        {label}
      </label>
      {element}
      {notes}
    </div>
  );
  const group = (content: ComponentChildren): VNode => (
    <fieldset
      class="field"
      data-wide
      data-type={quietLabel === undefined ? shape.type : undefined}
      data-invalid={Boolean(problem)}
      tabIndex={-1}
      {...aria}
    >
      <legend class={labelClass} dir="auto">
        {label}
      </legend>
      {content}
      {notes}
    </fieldset>
  );
  const nested = { entry, problems, onChange: change };

  switch (shape.type) {
    case 'constant':
      return null;
    case 'string':
      return single(<TextInput {...input} />);
    case 'number':
    case 'integer':
      return single(<NumberInput {...input} />);
    case 'choice':
      return single(<ChoiceInput {...input} options={shape.options} />);
    case 'json':
      return single(<JsonInput {...input} />, true);
    case 'boolean':
      return (
        <div class="field field-boolean">
          <label class="field-check">
            <input
              {...control}
              type="checkbox"
              checked={entry.value === true}
              onChange={({ currentTarget }) => change({ value: currentTarget.checked })}
            />
            <bdi>{label}</bdi>
          </label>
          {notes}
        </div>
      );
    case 'choices':
      return group(<ChoicesInput {...input} options={shape.options} />);
    case 'array':
      return group(<Items {...nested} item={shape.item} />);
    case 'union':
      return group(<Branches {...nested} branches={shape.branches} />);
    default:
      return group(<Members {...nested} />);
  }
}

interface NestedProps {
  entry: Entry;
  problems: Problems;
  onChange(changes: Partial<Entry>): void;
}

function Child({
  entry,
  problems,
  onChange,
  index,
  quietLabel,
}: NestedProps & { index: number; quietLabel?: string | undefined }): VNode {
  const children = entry.children ?? [];
  return (
    <Field
      entry={children[index] as Entry}
      problems={problems}
      quietLabel={quietLabel}
      onChange={(child) => onChange({ children: children.with(index, child) })}
    />
  );
}

function Members(props: NestedProps): VNode {
  const { entry, onChange } = props;
  if (!entry.children)
    return <AddButton label={entry.label} onClick={() => onChange({ children: entryFor(entry.slot, {}).children })} />;
  const isTuple = entry.shape.type === 'tuple';
  return (
    <div class={isTuple ? 'field-tuple' : 'field-grid'}>
      {entry.children.map(({ key, label }, index) => (
        <Child
          key={key}
          {...props}
          index={index}
          quietLabel={isTuple && /^\d+$/.test(label) ? `${entry.label} ${label}` : undefined}
        />
      ))}
    </div>
  );
}

function Items(props: NestedProps & { item: Json }): VNode {
  const { entry, onChange, item } = props;
  const children = entry.children ?? [];
  const add = (): void => {
    const slot = innerSlot(entry, '', item, true);
    const blank = entryFor(slot, undefined);
    onChange({
      children: [...children, blank.shape.type === 'object' && !blank.children ? entryFor(slot, {}) : blank],
    });
  };
  const remove = (index: number): void => {
    document.activeElement?.closest('fieldset')?.focus();
    onChange({ children: children.toSpliced(index, 1) });
  };
  return (
    <>
      {children.map(({ key }, index) => (
        <div key={key} class="field-item">
          <Child {...props} index={index} quietLabel={`${entry.label} ${index + 1}`} />
          <IconButton label={`Remove ${entry.label} ${index + 1}`} path={REMOVE_ICON} onClick={() => remove(index)} />
        </div>
      ))}
      {!(children.length >= Number(entry.shape.schema.maxItems)) && <AddButton label={entry.label} onClick={add} />}
    </>
  );
}

function Branches(props: NestedProps & { branches: Json[] }): VNode {
  const { entry, onChange, branches } = props;
  const choose = (branch: number): void => {
    const schema = branches[branch];
    onChange({
      branch,
      children: schema === undefined ? [] : [entryFor(innerSlot(entry, entry.slot.name, schema, true), undefined)],
    });
  };
  return (
    <>
      <select
        class="input"
        aria-label={`Kind of ${entry.label}`}
        value={entry.branch}
        onChange={({ currentTarget }) => choose(Number(currentTarget.value))}
      >
        {(!entry.slot.required || entry.shape.nullable) && <option value={-1}>None</option>}
        {branches.map((branch, index) => (
          <option key={index} value={index}>
            {branchLabel(branch, entry, index)}
          </option>
        ))}
      </select>
      {entry.children?.[0] && <Child {...props} index={0} quietLabel={entry.label} />}
    </>
  );
}

/** Its title, else the constant that marks it, else its type. */
function branchLabel(branch: Json, { slot: { root } }: Entry, index: number): string {
  const shape = shapeOf(branch, root);
  const members = shape.type === 'object' ? shape.properties.map(([, schema]) => shapeOf(schema, root)) : [shape];
  const mark = members.find((member) => member.type === 'constant');
  const byType = shape.type === 'object' ? `Option ${index + 1}` : shape.type === 'string' ? 'text' : shape.type;
  return stringOf(shape.schema.title) ?? (mark ? oneLine(mark.value, 60) : byType);
}

function AddButton({ label, onClick }: { label: string; onClick(): void }): VNode {
  return (
    <button type="button" class="button field-add" aria-label={`Add to ${label}`} onClick={onClick}>
      Add
    </button>
  );
}
