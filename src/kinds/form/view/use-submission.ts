// Sends a form's value to its tool or to the chat, and keeps track of the edits and of what came of that.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { useRef, useState } from 'preact/hooks';
import type { Json, JsonObject } from '../../../base/json.ts';
import { heading, messageOf } from '../../../base/text.ts';
import { heldHandle, textOf } from '../../../protocol/result-text.ts';
import { SCENE_META_KEY } from '../../../protocol/view-protocol.ts';
import { useHost } from '../../../ui/host.ts';
import { sendMessage } from '../../../ui/requests.ts';
import { runForPerson } from '../../../ui/run-for-person.ts';
import { secretsIn, withoutSecrets } from '../secrets.ts';
import type { FormViewData } from '../types.ts';
import { same } from './check/faults.ts';
import { type Problems, toolFaults } from './problems.ts';
import { type Edits, isWithin, without } from './state/edits.ts';
import { allFields, type Field } from './state/field.ts';
import { argumentsOf, readForm } from './state/read-form.ts';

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

// An edit that has been saved must give way to a refresh, or the next save would undo what others have changed since.

/** A submission that was accepted. */
export interface Saved {
  edits: Edits;
  /** The form as it was given when they were sent. */
  over: FormViewData;
  /** When the tool answered, by `performance.now()`. It is not known when the model acts on a message to the chat. */
  at?: number;
}

/**
 * Forgets the saved edits that the form's data has caught up with. That is all of them if the data was asked for after
 * the save, and otherwise those whose prefilled value has changed. A form with nothing prefilled shows no stored
 * record, so it keeps what was typed.
 */
export function withoutSaved(edits: Edits, saved: Saved, view: FormViewData, askedAt: number | undefined): Edits {
  const ids = [...edits.keys()];
  // The edits inside a list depend on the list's own, so they stay or go together.
  const outermost = ids.filter((id) => !ids.some((other) => other !== id && isWithin(id, other)));
  const untouched = outermost.filter((id) =>
    ids.every((each) => !isWithin(each, id) || edits.get(each) === saved.edits.get(each)),
  );
  if (untouched.length === 0 || view === saved.over || !(view.values ?? saved.over.values)) return edits;
  const isLater = askedAt !== undefined && saved.at !== undefined && askedAt > saved.at;
  const [before, now] = [prefilled(saved.over), prefilled(view)];
  return untouched.filter((id) => isLater || !same(before.get(id), now.get(id))).reduce(without, edits);
}

/**
 * Whether a refresh brought this data while the save was under way, as when the tool itself announces the change. Such
 * data may be from before the save or after it, so only another refresh can tell what is stored.
 */
export function overlaps({ over, at }: Saved, view: FormViewData, askedAt: number | undefined): boolean {
  return view !== over && view.values !== undefined && at !== undefined && askedAt !== undefined && askedAt <= at;
}

function prefilled({ schema, values }: FormViewData): Map<string, Json | undefined> {
  return new Map(allFields(readForm(schema, values, new Map())).map(({ slot, initial }) => [slot.id, initial]));
}
