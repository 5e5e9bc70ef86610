import type { CallToolResult } from '@modelcontextprotocol/client';
import { type ComponentType, type Context, createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Grid } from '../data/grid.ts';
import type { Part, ToolCall } from '../protocol/part.ts';

export interface PartProps {
  part: Part;
  /** Drawn under the reason, if the part cannot be fetched. */
  fallback?: VNode;
}

export interface OutcomeProps {
  result: CallToolResult;
  /** For a result that replaces a refreshed part: it keeps this refresh unless it has its own. */
  refresh?: ToolCall | undefined;
  /** It answers a call of the view's own, and so is no part of the content around it. */
  isAnswer?: boolean;
  /** Leaves out the result's message. */
  bare?: boolean;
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
