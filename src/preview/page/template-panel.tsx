// The panel in which the person fills in a template's variables, and reads the URI that they make.
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { messageOf } from '../../base/text.ts';
import { CompiledTemplate } from '../../template/uri-template.ts';
import { Problem } from '../../ui/components.tsx';
import type { Choice } from './address.ts';
import { forward } from './connection.ts';
import { readTyped } from './controls.tsx';
import { Contents, type Described, Heading } from './resource-panel.tsx';
import type { Suggest } from './suggesting-input.tsx';
import {
  asContext,
  enteredFrom,
  givenValue,
  type Value,
  VariableField,
  type VariableInput,
} from './variable-field.tsx';

interface TemplatePanelProps extends Described {
  choice: Choice;
  /** What was read is read again when this changes. */
  generation: number;
  onChange(changes: Partial<Choice>): void;
}

export function TemplatePanel({ name, description, ...rest }: TemplatePanelProps): VNode {
  const { id } = rest.choice;
  const template = useMemo(() => attempt(() => new CompiledTemplate(id)), [id]);
  return (
    <div class="stack">
      <Heading name={name} description={description} address={id} />
      {template instanceof Error ? <Problem message={template.message} /> : <Variables {...rest} template={template} />}
    </div>
  );
}

function Variables({
  template,
  choice,
  generation,
  onChange,
}: TemplatePanelProps & { template: CompiledTemplate }): VNode {
  const mentionsOf = (name: string): typeof template.variables =>
    template.variables.filter((each) => each.name === name);
  const [given] = useState(() => {
    const typed = readTyped(choice.input ?? '', 'variables in the address');
    const unknown = typeof typed !== 'string' && Object.keys(typed).find((name) => mentionsOf(name).length === 0);
    return unknown ? `The address has the variable "${unknown}", which this template does not.` : typed;
  });
  const [entered, setEntered] = useState(() => {
    const first = new Map(typeof given === 'string' ? [] : Object.entries(given));
    const blankShape = (name: string): VariableInput['shape'] =>
      mentionsOf(name).some(({ exploded }) => exploded) ? 'list' : 'text';
    return new Map(template.variables.map(({ name }) => [name, enteredFrom(first.get(name), blankShape(name))]));
  });
  const values = valuesOf(entered);
  const uri = attempt(() => template.expand(Object.fromEntries(values)));
  const [request, setRequest] = useState(() =>
    choice.runs && choice.input && typeof given !== 'string' && typeof uri === 'string' ? { uri } : undefined,
  );

  function change(name: string, to: VariableInput): void {
    const next = new Map(entered).set(name, to);
    setEntered(next);
    onChange({ input: JSON.stringify(Object.fromEntries(valuesOf(next))), runs: false });
  }
  function read(event: Event): void {
    event.preventDefault();
    if (typeof uri !== 'string') return;
    setRequest({ uri });
    onChange({ input: JSON.stringify(Object.fromEntries(values)), runs: true });
  }
  function suggesterFor(name: string, earlier: VariableInput): Suggest {
    const known = valuesOf(new Map(entered).set(name, earlier));
    const others = known.map(([other, value]) => [other, asContext(value)]);
    const about = { ref: { type: 'ref/resource', uri: choice.id }, context: { arguments: Object.fromEntries(others) } };
    return async (value, signal) =>
      (await forward('completion/complete', { ...about, argument: { name, value } }, signal)).completion;
  }

  return (
    <>
      {typeof given === 'string' && !request && <Problem message={given} />}
      <form class="stack variables" onSubmit={read}>
        {[...entered].map(([name, each]) => (
          <VariableField
            key={name}
            name={name}
            entered={each}
            isTextOnly={each.shape === 'text' && mentionsOf(name).some(({ maxLength }) => maxLength !== Infinity)}
            suggesterAt={(row) => suggesterFor(name, { ...each, rows: each.rows.slice(0, row) })}
            onChange={(to) => change(name, to)}
          />
        ))}
        <div class="row">
          <button type="submit" class="button primary">
            Read
          </button>
          {typeof uri === 'string' ? <code class="uri">{uri}</code> : <Problem message={uri.message} />}
        </div>
      </form>
      {request && request.uri !== uri && <p class="hint">This was read from {request.uri}</p>}
      {request && <Contents request={request} generation={generation} />}
    </>
  );
}

function valuesOf(entered: Map<string, VariableInput>): [string, Value][] {
  return [...entered].flatMap(([name, each]): [string, Value][] => {
    const value = givenValue(each);
    return value === undefined ? [] : [[name, value]];
  });
}

function attempt<Result>(work: () => Result): Result | Error {
  try {
    return work();
  } catch (error) {
    return new Error(messageOf(error));
  }
}
