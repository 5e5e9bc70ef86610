// biome-ignore-all lint/a11y/noStaticElementInteractions: it hears Enter from the fields inside, as a form would.
// Draws a form: its fields, its Submit button and the outcome.
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { stringOf } from '../../../base/json.ts';
import { count } from '../../../base/text.ts';
import { CopyBox, Loading, Problem, Title } from '../../../ui/components.tsx';
import { useNested, type ViewProps } from '../../../ui/view-props.ts';
import type { FormViewData } from '../types.ts';
import { withUnreportedInput } from './box.tsx';
import { same } from './check/faults.ts';
import { FieldView } from './field-view.tsx';
import { type Problems, problemsIn } from './problems.ts';
import type { Edits } from './state/edits.ts';
import { allFields, type Field } from './state/field.ts';
import { readForm } from './state/read-form.ts';
import { overlaps, type Saved, type Submission, useSubmission, withoutSaved } from './use-submission.ts';
import './styles.css';

export function FormView({ view, link }: ViewProps<FormViewData>): VNode {
  const { schema, values, submitTool, submitLabel } = view;
  const title = view.title ?? stringOf(schema.title);
  const { Outcome } = useNested();
  const fields = useRef<HTMLDivElement>(null);
  const [edits, setEdits] = useState<Edits>(() => new Map());
  const [refusals, setRefusals] = useState(0);
  const [submission, send] = useSubmission(view, title);
  const saved = useRef<Saved>(undefined);
  useLayoutEffect(() => {
    saved.current = submission.saved ?? saved.current;
    const last = saved.current;
    if (!last) return;
    setEdits((current) => withoutSaved(current, last, view, link.askedAt));
    if (overlaps(last, view, link.askedAt)) void link.refresh();
  }, [submission, link]);

  const form = useMemo(() => readForm(schema, values, edits), [schema, values, edits]);
  const check = (field: Field): Problems => problemsIn(field, { root: schema, lenient: submitTool !== undefined });
  const problems = new Map([...standingMarks(submission, form), ...(refusals > 0 ? check(form) : [])]);
  const isDone = (current: Edits): boolean =>
    submission.saved !== undefined &&
    [...current].every(([id, edit]) => submission.saved?.edits.get(id) === edit) &&
    same(submission.form?.value, form.value);

  const focusProblem = (): void =>
    fields.current?.querySelector<HTMLElement>('[aria-invalid="true"], [data-invalid="true"]')?.focus();
  useLayoutEffect(focusProblem, [refusals]);
  useLayoutEffect(() => submission.marks && focusProblem(), [submission]);

  function submit(): void {
    const current = withUnreportedInput(edits, form, fields.current as HTMLElement);
    if (view.cannotSubmit || isDone(current)) return;
    setEdits(current);
    const shown = readForm(schema, values, current);
    if (check(shown).size > 0) setRefusals(refusals + 1);
    else void send(shown, current);
  }

  const done = isDone(edits);
  const status =
    problems.size > 0 ? `${count(problems.size, 'field needs', 'fields need')} a change.` : done ? 'Submitted.' : '';
  // Not a <form>: without allow-forms, its submit event never fires.
  return (
    <section class="stack form">
      <Title text={title} />
      <div
        ref={fields}
        onKeyDown={({ key, target, isComposing, repeat }) =>
          key === 'Enter' && !isComposing && !repeat && target instanceof HTMLInputElement && submit()
        }
      >
        <FieldView field={form} problems={problems} change={setEdits} quietLabel={title ?? 'Form'} />
      </div>
      <div class="row">
        {!view.cannotSubmit && (
          <button
            type="button"
            class="button primary"
            data-once
            aria-disabled={submission.busy || done}
            onClick={submit}
          >
            <bdi>{submitLabel || 'Submit'}</bdi>
          </button>
        )}
        <span class="hint" role="status">
          {view.cannotSubmit ? 'This form cannot be submitted.' : status}
        </span>
      </div>
      {submission.busy && <Loading>Submitting…</Loading>}
      {submission.error && <Problem message={submission.error} />}
      {submission.copy && (
        <CopyBox
          label="This host does not let a view write to the chat. Paste this there yourself."
          text={submission.copy}
        />
      )}
      {submission.result && <Outcome result={submission.result} isAnswer />}
    </section>
  );
}

/** The tool's mark stays on a field until its value changes. It never stops another try. */
function standingMarks({ marks, form: sent }: Submission, form: Field): [id: string, message: string][] {
  if (!marks || !sent) return [];
  const now = new Map(allFields(form).map((field) => [field.slot.id, field]));
  return allFields(sent).flatMap(({ slot: { id }, value }) => {
    const message = marks.get(id);
    return message && now.has(id) && same(value, now.get(id)?.value) ? [[id, message]] : [];
  });
}
