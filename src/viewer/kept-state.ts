// Keeps the parts' state over a reload, wherever the host has a place for it. Some hosts send no result after a reload,
// so the result's handle is kept too, which is enough to draw it again. So is the handle of each part's last refresh.
import type { CallToolResult } from '@modelcontextprotocol/client';
import { type Signal, signal } from '@preact/signals';
import { digestOf } from '../base/hashes.ts';
import { isObject, type Json, type JsonObject, listOf } from '../base/json.ts';
import { heldHandle, textOf } from '../protocol/result-text.ts';
import { HELD_LEAD, isHandle, resultUri } from '../protocol/view-protocol.ts';
import { app } from '../ui/host.ts';
import { ask, PAGE_VERSION, sceneIn } from './ask.ts';

const MAX_BYTES = 8_000;
const SAVE_REST_MS = 200;

/** The name of the state that lists the views on the trail, with their handles. */
export const TRAIL_STATE = 'trail';

/** A place in which one record outlasts the page. Either function may throw. */
interface Shelf {
  maxBytes: number;
  /** Others may read it, so no handle may go there. */
  isShared?: true;
  read(): unknown;
  write(record: JsonObject): unknown;
}

/** What ChatGPT puts in the page as `window.openai`. */
interface OpenAiGlobals {
  widgetState?: { privateContent?: unknown } | null;
  setWidgetState?(state: JsonObject): unknown;
}

/** The protocol's own view state, else ChatGPT's. Either belongs to this one view in the chat. */
function hostShelf(): Shelf | undefined {
  const offered = app.getHostCapabilities()?.viewState;
  if (offered) {
    return {
      maxBytes: Math.min(MAX_BYTES, offered.maxBytes),
      read: () => app.getHostContext()?.viewState,
      write: (record) => offered.readOnly || app.setViewState(record),
    };
  }
  const { openai } = window as { openai?: OpenAiGlobals };
  if (!openai?.setWidgetState) return undefined;
  return {
    maxBytes: MAX_BYTES,
    read: () => openai.widgetState?.privateContent,
    // ChatGPT shows the model all of a widget's state that is not under this key.
    write: (record) => openai.setWidgetState?.({ privateContent: record }),
  };
}

/**
 * Storage works in a sandbox that has an origin. Other servers' views may share that origin, so the state goes with the
 * tab and not to the disk for good, and handles are left out.
 */
function browserShelf(handle: string): Shelf {
  const key = `mcp-vitrine ${digestOf(handle)}`;
  return {
    maxBytes: MAX_BYTES,
    isShared: true,
    read: () => JSON.parse(sessionStorage.getItem(key) ?? 'null'),
    write: (record) =>
      Object.keys(record).length === 0
        ? sessionStorage.removeItem(key)
        : sessionStorage.setItem(key, JSON.stringify(record)),
  };
}

function recordOn(shelf: Shelf | undefined): JsonObject {
  try {
    const record = shelf?.read();
    return isObject(record) ? record : {};
  } catch {
    return {};
  }
}

/** The refresh whose data a part shows. Without a handle, it only says that the part's first data is out of date. */
export interface KeptRefresh {
  madeAt: number;
  handle?: string | undefined;
}

/** The state of one result's parts, by name. The name of a part begins with that of the part around it. */
export class KeptState {
  /** Whether any state came back from before a reload. */
  readonly wasRestored: boolean;
  readonly #handle: string | undefined;
  /** What tells this result from any other. */
  readonly #identity: string;
  readonly #shelf: Shelf | undefined;
  /** What came back, for parts that are not drawn yet. */
  readonly #unclaimed: Map<string, Json>;
  readonly #signals = new Map<Signal<Json>, { name(): string; initial: string }>();
  readonly #refreshes: Map<string, KeptRefresh>;
  #lastSaved: string;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** A host may send a result again, and the page then goes on from the state that it had `before`. */
  constructor(result: CallToolResult, before: KeptState | undefined) {
    const text = textOf(result);
    this.#handle = heldHandle(text);
    this.#identity = this.#handle ?? text;
    this.#shelf = hostShelf() ?? (this.#handle ? browserShelf(this.#handle) : undefined);
    const record = recordOn(this.#shelf);
    this.#lastSaved = JSON.stringify(record);
    const isSentAgain = before !== undefined && before.#identity === this.#identity;
    this.#unclaimed = new Map(isSentAgain ? before.#entries() : this.#entriesIn(record));
    this.#refreshes = new Map(isSentAgain ? before.#refreshes : this.#refreshesIn(record));
    this.wasRestored = this.#unclaimed.size > 0;
    if (before) clearTimeout(before.#timer);
    void this.#save();
  }

  /** A signal that starts with the value that was kept under this name, if there is one. A refresh may change the name. */
  keep(name: () => string, initial: Json): Signal<Json> {
    const restored = this.#unclaimed.get(name());
    this.#unclaimed.delete(name());
    const state = signal(restored === undefined ? initial : restored);
    this.#signals.set(state, { name, initial: JSON.stringify(initial) });
    state.subscribe(() => this.#saveSoon());
    return state;
  }

  forget(state: Signal<Json>): void {
    this.#signals.delete(state);
    this.#saveSoon();
  }

  refreshOf(part: string): KeptRefresh | undefined {
    return this.#refreshes.get(part);
  }

  /** A refresh also replaces the earlier ones of the parts inside this one. */
  keepRefresh(part: string, refresh: KeptRefresh): void {
    for (const [name, { madeAt }] of this.#refreshes) {
      if (name.startsWith(part) && madeAt <= refresh.madeAt) this.#refreshes.delete(name);
    }
    this.#refreshes.set(part, refresh);
    this.#saveSoon();
  }

  #saveSoon(): void {
    if (this === current && this.#shelf) this.#timer ??= setTimeout(() => this.#save(), SAVE_REST_MS);
  }

  async #save(): Promise<void> {
    this.#timer = undefined;
    if (!this.#shelf) return;
    const record = this.#recordFor(this.#shelf);
    const text = JSON.stringify(record);
    if (text === this.#lastSaved) return;
    this.#lastSaved = text;
    try {
      await this.#shelf.write(record);
    } catch {
      // The person did not ask for this, so a refusal is not theirs to see. The next change tries again.
      this.#lastSaved = '';
    }
  }

  /** Only what differs from a fresh view is worth keeping. */
  #entries(): [string, Json][] {
    const entries = new Map(this.#unclaimed);
    for (const [state, { name, initial }] of this.#signals) {
      if (JSON.stringify(state.peek()) === initial) entries.delete(name());
      else entries.set(name(), state.peek());
    }
    return [...entries];
  }

  /** The largest values are left out until the rest fit. The state is text, since a host may reorder an object's keys. */
  #recordFor(shelf: Shelf): JsonObject {
    const { maxBytes } = shelf;
    const bare = this.#resultsFor(shelf);
    const texts = this.#entries().map(([name, value]) =>
      JSON.stringify([name, name === TRAIL_STATE && shelf.isShared ? [] : value]),
    );
    const fitting = texts.filter(({ length }) => length < maxBytes).sort((one, other) => one.length - other.length);
    for (; fitting.length > 0; fitting.pop()) {
      const state = `[${fitting.join(',')}]`;
      const record = { ...bare, state, seal: this.#sealOf(state) };
      if (bytesOf(record) <= maxBytes) return record;
    }
    return bare;
  }

  /** Which results the page shows. For want of room, the oldest refreshes lose their handles, and then their places. */
  #resultsFor({ maxBytes, isShared }: Shelf): JsonObject {
    const first: JsonObject = this.#handle && !isShared ? { handle: this.#handle } : {};
    const refreshes = [...this.#refreshes]
      .sort(([, one], [, other]) => other.madeAt - one.madeAt)
      .map(([name, { madeAt, handle }]) => (handle && !isShared ? [name, madeAt, handle] : [name, madeAt]));
    while (refreshes.length > 0) {
      const record = { ...first, refreshes, refreshesOf: digestOf(this.#identity) };
      if (bytesOf(record) <= maxBytes) return record;
      (refreshes.findLast(({ length }) => length > 2) ?? refreshes).pop();
    }
    return first;
  }

  /** These have no seal, because they must outlast an upgrade of the page, as the results themselves do. */
  #refreshesIn({ refreshes, refreshesOf }: JsonObject): [string, KeptRefresh][] {
    if (refreshesOf !== digestOf(this.#identity)) return [];
    return listOf(refreshes).flatMap((entry): [string, KeptRefresh][] => {
      const [name, madeAt, handle] = listOf(entry);
      if (typeof name !== 'string' || typeof madeAt !== 'number') return [];
      return [[name, { madeAt, handle: isHandle(handle) ? handle : undefined }]];
    });
  }

  #entriesIn({ state, seal }: JsonObject): Iterable<[string, Json]> {
    if (typeof state !== 'string' || seal !== this.#sealOf(state)) return [];
    try {
      return new Map<string, Json>(JSON.parse(state));
    } catch {
      return [];
    }
  }

  /** State is taken back only as this version of the page wrote it, and only for the result that it was written for. */
  #sealOf(state: string): number {
    return digestOf(JSON.stringify([PAGE_VERSION, this.#identity, state]));
  }
}

function bytesOf(record: JsonObject): number {
  return new TextEncoder().encode(JSON.stringify(record)).length;
}

let current: KeptState | undefined;

/** Call this before a result from the host is drawn. */
export function keepStateOf(result: CallToolResult): void {
  current = new KeptState(result, current);
}

/** That of the result which the host gave last. */
export function keptState(): KeptState | undefined {
  return current;
}

/** What stands for the result from before a reload, if the host has kept its handle. */
export function savedResult(): CallToolResult | undefined {
  const { handle } = recordOn(hostShelf());
  return isHandle(handle) ? resultAt(handle) : undefined;
}

/** A result expires before its refreshes do. Where it can no longer be drawn, the last of those stands in for it. */
export async function orLastRefresh(result: CallToolResult): Promise<CallToolResult> {
  const latest = current?.refreshOf('')?.handle;
  if (!latest || sceneIn(result).given?.root.view) return result;
  if (await opens(heldHandle(textOf(result)))) return result;
  return (await opens(latest)) ? resultAt(latest) : result;
}

function opens(handle: string | undefined): Promise<boolean> {
  return ask(handle, { ask: 'scene' }).then(
    () => true,
    () => false,
  );
}

/** What stands for a held result of which only the handle is known. */
export function resultAt(handle: string, words?: string): CallToolResult {
  const held = HELD_LEAD + resultUri(handle);
  return { content: [{ type: 'text', text: words ? `${words}\n${held}` : held }] };
}
