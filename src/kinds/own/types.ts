// A kind that an author registers. Its name is the content's `kind`, and its script rides in the page.
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Json } from '../../base/json.ts';

export interface OwnPayload {
  /** What the kind's schema gave back. */
  data: Json;
  title?: string;
}

export type OwnContent = OwnPayload & { kind: string };

/** An author's words about the data. They are checked where they are used. */
export type Summarize = (data: never) => unknown;

export interface OwnViewData extends OwnPayload {
  /** The kind's name. Only the view of an author's kind has this key. */
  own: string;
  timeZone: string;
}

/** `HTMLElement`, in a program that has the DOM's types. */
// biome-ignore lint/suspicious/noExplicitAny: without those types, a script must still compile.
type PageElement = typeof globalThis extends { HTMLElement: { prototype: infer Element } } ? Element : any;

/** Draws `data` into an empty element. It runs in the page, so it can use nothing from outside its own body. */
export type KindScript<Data> = (element: PageElement, data: Data, api: KindApi) => unknown;

/** What a kind's script can know and do. The script runs again when the data or the theme changes, and at Clear. */
export interface KindApi {
  readonly theme: 'light' | 'dark';
  /** For `Intl`: the person's locale, if the host gives it. */
  readonly locale: string | undefined;
  /** For `Intl`: the zone in which the result's instants are shown to the person and the model. */
  readonly timeZone: string;
  /** What is selected. A run starts with the last run's, which is dropped unless the script selects it again. */
  // biome-ignore lint/suspicious/noExplicitAny: the items are whatever the script selected.
  readonly selection: readonly any[];
  /** Replaces the selection, which the model is told of and actions get. At most 1,000 items, each copied as JSON. */
  select(items: Iterable<unknown>): void;
  /** Calls a tool of the server. The model is told, and a failure is shown. A result with `isError` resolves. */
  callTool(name: string, args?: object): Promise<CallToolResult>;
  /** Runs the refresh of this part, else of the nearest around it. Gives false if there is none. */
  refresh(): Promise<boolean>;
  /** One object for all runs in this view, for what must outlast them, such as a camera's place. */
  // biome-ignore lint/suspicious/noExplicitAny: it holds whatever the script puts in it.
  readonly state: Record<string, any>;
  /** Aborted when this run's element is taken away. Stop timers and listeners with it. */
  readonly signal: AbortSignal;
}

const INSTANT = /"\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)"/;

/** The model gets an instant as it was written, and the person may see another day. Empty if there is no such doubt. */
export function zoneNote(value: Json, timeZone: string): string {
  const instant = INSTANT.exec(JSON.stringify(value));
  return instant && !(timeZone === 'UTC' && instant[1] === 'Z')
    ? `times are as written, but are shown and grouped in ${timeZone}`
    : '';
}
