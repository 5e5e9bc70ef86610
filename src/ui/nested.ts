import type { CallToolResult } from '@modelcontextprotocol/client';
import { type ComponentType, type Context, createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Grid } from '../data/table-source.ts';
import type { Part } from '../protocol/part.ts';
import type { Scene } from '../protocol/view-protocol.ts';

export interface PartProps {
  part: Part;
  /** Tells the part from the others in the same view, also after a reload. The root of a result has none. */
  name?: string | undefined;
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
export interface Nested {
  PartView: ComponentType<PartProps>;
  Outcome: ComponentType<OutcomeProps>;
  /** Draws rows that the page itself has worked out as a table. */
  GridView: ComponentType<{ grid: Grid }>;
}

export const NestedContext: Context<Nested | undefined> = createContext<Nested | undefined>(undefined);

export function useNested(): Nested {
  return useContext(NestedContext) as Nested;
}
