import type { CallToolResult } from '@modelcontextprotocol/client';
import { useRef, useState } from 'preact/hooks';
import type { JsonObject } from '../../../base/json.ts';
import { heading, messageOf } from '../../../base/text.ts';
import { heldHandle, textOf } from '../../../protocol/result-text.ts';
import { SCENE_META_KEY } from '../../../protocol/view-protocol.ts';
import { useHost } from '../../../ui/host.ts';
import { sendMessage } from '../../../ui/requests.ts';
import { runForPerson } from '../../../ui/run-for-person.ts';
import { secretsIn, withoutSecrets } from '../secrets.ts';
import type { FormViewData } from '../types.ts';
import type { Problems } from './problems.ts';
import type { Edits } from './state/edits.ts';
import type { Field } from './state/field.ts';
import { argumentsOf } from './state/read-form.ts';
import type { Saved } from './state/saved.ts';
import { toolFaults } from './tool-faults.ts';

/** The last try at submitting. */
export interface Submission {
  /** The state that was sent. */
  form?: Field;
  busy?: boolean;
  /** Set if it was accepted. */
  saved?: Saved;
  error?: string;
  /** What the tool found wrong with fields. */
  marks?: Problems;
  result?: CallToolResult;
  /** The message, where the host would not send it. */
  copy?: string;
}

/** Gives the last submission, and a function that starts one unless one is under way. */
export function useSubmission(
  view: FormViewData,
  title: string | undefined,
): [Submission, (form: Field, edits: Edits) => Promise<void>] {
  const { schema, submitTool } = view;
  const { offers } = useHost();
  const [submission, setSubmission] = useState<Submission>({});
  const inFlight = useRef(false);

  async function toTool(tool: string, args: JsonObject, form: Field, edits: Edits): Promise<Submission> {
    const did = `submitted ${heading('the form', title)}`;
    const hidden = { shownArgs: withoutSecrets(args, schema), secrets: secretsIn(args, schema) };
    try {
      const result = await runForPerson({ did, tool, args, ...hidden });
      if (!result.isError) return { saved: { edits, over: view, at: performance.now() }, result };
      // A result with a scene is the tool's own account, which may quote a validation error among other things.
      const hasScene = result._meta?.[SCENE_META_KEY] ?? heldHandle(textOf(result));
      return (hasScene ? undefined : asMarks(textOf(result), form)) ?? { result };
    } catch (failure) {
      // Some servers refuse arguments with a protocol error instead of a result.
      return asMarks(messageOf(failure), form) ?? { error: messageOf(failure) };
    }
  }

  function toChat(args: JsonObject, edits: Edits): Promise<Submission> {
    const text = `${heading('Form', title)} submitted:\n${JSON.stringify(withoutSecrets(args, schema), undefined, 2)}`;
    return sendMessage(text).then(
      () => ({ saved: { edits, over: view } }),
      (failure: unknown) => (offers.message ? { error: messageOf(failure) } : { copy: text }),
    );
  }

  async function send(form: Field, edits: Edits): Promise<void> {
    if (inFlight.current) return;
    inFlight.current = true;
    setSubmission({ busy: true });
    const args = argumentsOf(form);
    setSubmission({ ...(await (submitTool ? toTool(submitTool, args, form, edits) : toChat(args, edits))), form });
    inFlight.current = false;
  }

  return [submission, send];
}

function asMarks(text: string, form: Field): Submission | undefined {
  const faults = toolFaults(text, form);
  return faults && { marks: faults.marks, error: faults.others.join('\n') };
}
