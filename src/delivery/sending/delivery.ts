import type { ServerContext } from '@modelcontextprotocol/server';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { Position, RefreshMark } from '../../protocol/live.ts';
import type { ToolCall } from '../../protocol/part.ts';
import type { HeldResults } from '../../store/held-results.ts';
import type { ChartRenderer } from './model-images.ts';

/** One call of an author's tool. */
export interface Delivery {
  ctx: ServerContext;
  /** Absent for another server's tool. */
  call?: ToolCall;
  held: HeldResults;
  outputSchema: StandardSchemaV1 | undefined;
  /** Whether the client is known to draw MCP Apps. */
  drawsViews: boolean;
  renderChart: ChartRenderer | undefined;
  /** The updates that were known before the tool ran. */
  before: Position;
  /** Present if a view made the call to refresh itself. */
  mark: RefreshMark | undefined;
  /** Whether the call is to reject with the store's error. By default the result goes out with its first page alone. */
  mustHold?: boolean;
  report(error: unknown): void;
}
