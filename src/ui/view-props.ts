// All that a kind's view gets from the page's shell: its data, its link, and the means to draw other parts.
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Signal } from '@preact/signals';
import { type ComponentType, type Context, createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Json, JsonObject } from '../base/json.ts';
import type { Grid } from '../data/table-source.ts';
import type { Part } from '../protocol/part.ts';
import type { Scene } from '../protocol/view-protocol.ts';

/** Text for the model in about `room` characters, which is less when many parts have something to say. */
export type Description = (room: number) => string | Promise<string>;

/** What the person has picked in one part. Some of it may still be on its way. */
export interface Selection {
  describe: Description;
  /** How many things the person sees selected. Nothing while some are on their way. */
  size: number | undefined;
  /** Changes when other things are selected, and not when a refresh only brings the same ones up to date. */
  version: string;
  /** It rejects rather than give a part of them. */
  take(): Selected | Promise<Selected>;
}

export interface Selected {
  /** For the author's actions, as their `selection` argument. A chart has one item for all its marks. */
  items: Json[];
  size: number;
  /** How many a search or a filter hides. Nothing if that is not known. */
  hidden: number | undefined;
}

/** A part's line to the server and the model. A refresh gives the view a new one, with its new data. */
export interface PartLink {
  /** Asks the kind's `page`. Rejects with a message fit to show the person. */
  page<Answer>(query: JsonObject, signal?: AbortSignal): Promise<Answer>;
  /** The view of the part at this index inside this one, or with a `query` its page. Rejects as `page` does. */
  child<View>(index: number, query?: JsonObject): Promise<View>;
  /**
   * One piece of the part's state, such as its search. Each call with one key gives the same signal, which outlives a
   * refresh, and a reload where the host keeps view state. So its value must name things in ways that hold for other
   * data, may name what is no longer there, and must hold no secret. Replace the value to change it. Where the host has
   * too little room, the largest values are not kept.
   */
  state<Value extends Json>(key: string, initial: Value): Signal<Value>;
  select(selection: Selection | undefined): void;
  /** Tells the model how the person has narrowed or ordered the part. */
  tell(description: Description | undefined): void;
  /** Tells the model of linked parts' filters, or of figures under those. A part with several notes gives each a `topic`. */
  tellLinked(subject: 'filters' | 'marks' | 'figures', description: Description | undefined, topic?: object): void;
  /** The arguments by which the model names this part. Nothing if the server does not hold it. */
  address: JsonObject | undefined;
  /** Has the server hold the numbers in `rows` or the filter in `keys`, and gives the handle that stands for them. */
  holdRows(query: JsonObject): Promise<string>;
  /** Runs the refresh of this part, else of the nearest around it. Gives false if there is none. */
  refresh(): Promise<boolean>;
  /** Whether a refresh of this part, or of one around it, may bring other data. */
  mayRefresh(): boolean;
  /** When the refresh that brought this data was asked for, by `performance.now()`. The first data has none. */
  askedAt: number | undefined;
  /** Says that the view still shows the data from before a refresh, until the function that it gives is called. */
  markOutdated(): () => void;
  /** Whether the part, or one around it, has actions, so that a selection has a use even where the model cannot be told. */
  hasActions: boolean;
  /**
   * Runs the first action that navigates, of this part or of one around it, on one item in place of the selection.
   * `item` gives that as it stands, since a refresh may come first. It resolves once the item is no longer needed.
   * Absent if there is no such action.
   */
  open?: ((item: () => Selection) => Promise<void>) | undefined;
}

export interface ViewProps<View> {
  view: View;
  link: PartLink;
}

export type DrawnPart<View = unknown> = Part & { view: View };

export interface PartProps {
  part: Part;
  /** Tells the part from the others in the same view, also after a reload. The root of a result has none. */
  name?: string | undefined;
  /** It is in a tab that is not open. It keeps its selection, which the actions around it do not get meanwhile. */
  isHidden?: boolean | undefined;
  /** Drawn under the reason, if the part cannot be fetched. */
  fallback?: VNode;
  /** Gets the scene that takes the part's place, or nothing for a result that is only text. */
  onRefreshed?: ((scene: Scene | undefined) => void) | undefined;
}

export interface OutcomeProps {
  result: CallToolResult;
  /** It answers a call of the view's own. */
  isAnswer?: boolean;
}

/** The page's shell provides these, so that a view can hold any other view without importing it. */
interface Nested {
  PartView: ComponentType<PartProps>;
  Outcome: ComponentType<OutcomeProps>;
  /** Draws rows that the page itself has worked out as a table. */
  GridView: ComponentType<{ grid: Grid }>;
}

export const NestedContext: Context<Nested | undefined> = createContext<Nested | undefined>(undefined);

export function useNested(): Nested {
  return useContext(NestedContext) as Nested;
}
