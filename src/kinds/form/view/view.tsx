// biome-ignore-all lint/a11y/noStaticElementInteractions: it hears Enter from the fields inside, as a form would.

import type { CallToolResult } from '@modelcontextprotocol/client';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { JsonObject } from '../../../base/json.ts';
import { isObject, stringOf } from '../../../base/json.ts';
import { count, heading, messageOf } from '../../../base/text.ts';
import { Loading, Problem, Title } from '../../../ui/components.tsx';
import { CopyBox } from '../../../ui/copy-box.tsx';
import { loadEngine } from '../../../ui/engines.ts';
import { useHost } from '../../../ui/host.ts';
import { useNested } from '../../../ui/nested.ts';
import { callTool, sendMessage } from '../../../ui/requests.ts';
import { textOf } from '../../../ui/result-text.ts';
import { useAsync } from '../../../ui/use-async.ts';
import type { ViewProps } from '../../../ui/view-props.ts';
import { withoutSecrets } from '../secrets.ts';
import type { FormViewData } from '../types.ts';
import type * as Validator from './engines/validator.ts';
import { type Entry, entryFor, entryValue } from './entry.ts';
import { Field } from './field.tsx';
import { checker, type Problems } from './problems.ts';
import './styles.css';

const NO_PROBLEMS: Problems = new Map();

/** The last try at submitting. `form` is the state that was sent. */
interface Submission {
  form?: Entry;
  busy?: boolean;
  sent?: boolean;
  error?: string;
  result?: CallToolResult;
  copy?: string;
}

export function FormView({ view }: ViewProps<FormViewData>): VNode {
  const { schema, values, submitTool, submitLabel } = view;
  const title = view.title ?? stringOf(schema.title);
  const { offers } = useHost();
  const { Outcome } = useNested();
  const element = useRef<HTMLElement>(null);
  const [form, setForm] = useState(() =>
    entryFor({ name: '', schema, required: true, root: schema, within: [] }, values),
  );
  const [refusals, setRefusals] = useState(0);
  const [submission, setSubmission] = useState<Submission>({});
  const inFlight = useRef(false);
  const loadChecker = useMemo(
    () => async () => checker(await loadEngine<typeof Validator>('validator'), schema),
    [schema],
  );
  const { value: check, error } = useAsync(loadChecker);
  const problems = useMemo(() => (refusals > 0 && check ? check(form) : NO_PROBLEMS), [refusals, check, form]);
  const done = submission.sent === true && submission.form === form;

  useLayoutEffect(
    () => element.current?.querySelector<HTMLElement>('[aria-invalid="true"], [data-invalid="true"]')?.focus(),
    [refusals],
  );

  async function send(args: JsonObject): Promise<Submission> {
    if (submitTool) {
      const result = await callTool(submitTool, args);
      return result.isError ? { error: textOf(result) || `${submitTool} failed.` } : { sent: true, result };
    }
    const text = `${heading('Form', title)} submitted:\n${JSON.stringify(withoutSecrets(args, schema), undefined, 2)}`;
    return sendMessage(text).then(
      () => ({ sent: true }),
      (failure: unknown) => (offers.message ? { error: messageOf(failure) } : { copy: text }),
    );
  }

  async function submit(): Promise<void> {
    if (!check || inFlight.current || done) return;
    if (check(form).size > 0) return setRefusals(refusals + 1);
    inFlight.current = true;
    setSubmission({ busy: true });
    const value = entryValue(form) ?? null;
    const outcome = await send(isObject(value) ? value : { value }).catch((failure: unknown) => ({
      error: messageOf(failure),
    }));
    setSubmission({ ...outcome, form });
    inFlight.current = false;
  }

  if (!check) return error ? <Problem message={error} /> : <Loading />;
  const status =
    problems.size > 0 ? `${count(problems.size, 'field needs', 'fields need')} a change.` : done ? 'Submitted.' : '';
  // Not a <form>: without allow-forms, its submit event never fires.
  return (
    <section ref={element} class="stack form">
      <Title text={title} />
      <div
        onKeyDown={({ key, target, isComposing }) =>
          key === 'Enter' && !isComposing && target instanceof HTMLInputElement && submit()
        }
      >
        <Field entry={form} problems={problems} onChange={setForm} quietLabel={title ?? 'Form'} />
      </div>
      <div class="row">
        <button type="button" class="button primary" aria-disabled={submission.busy || done} onClick={submit}>
          <bdi>{submitLabel || 'Submit'}</bdi>
        </button>
        <span class="hint" role="status">
          {status}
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
      {submission.result && <Outcome result={submission.result} />}
    </section>
  );
}
