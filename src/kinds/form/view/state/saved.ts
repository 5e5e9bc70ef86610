// An edit that has been saved must give way to a refresh, or the next save would undo what others have changed since.

import type { Json } from '../../../../base/json.ts';
import type { FormViewData } from '../../types.ts';
import { same } from '../check/values.ts';
import { type Edits, isWithin, without } from './edits.ts';
import { allFields } from './field.ts';
import { readForm } from './read-form.ts';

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
