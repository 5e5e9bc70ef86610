import type { Json, JsonObject } from '../base/json.ts';
import type { Part } from '../protocol/part.ts';

/** What the person has picked in one part. */
export interface Selection {
  /** For the model, in a sentence or a short list. It is cut at 2,000 characters, so lead with the count. */
  description: string;
  /** For the author's actions, as their `selection` argument. */
  items: Json[];
}

/** A part's line to the server and the model. It stays the same object while the part is shown. */
export interface PartLink {
  /** Asks the kind's `page`. Rejects with a message fit to show the person. */
  page<Answer>(query: JsonObject): Promise<Answer>;
  /** Fetches the part at this index inside this one, with its view. Rejects as `page` does. */
  child<View>(index: number): Promise<View>;
  select(selection: Selection | undefined): void;
  /** Whether the part, or one around it, has actions, so that a selection has a use even where the model cannot be told. */
  hasActions: boolean;
}

export interface ViewProps<View> {
  view: View;
  link: PartLink;
}

export type DrawnPart<View = unknown> = Part & { view: View };
