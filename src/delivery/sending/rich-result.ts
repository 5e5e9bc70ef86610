// Holds rich content, and makes the reply for it: a summary for the model, and a scene for the view.
import type { CallToolResult, ContentBlock, ServerContext } from '@modelcontextprotocol/server';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import { isObject } from '../../base/json.ts';
import { jsonLength } from '../../base/json-length.ts';
import { ownCopy } from '../../base/own-copy.ts';
import { clip, messageOf, wellFormed } from '../../base/text.ts';
import { statementOf } from '../../content/kind.ts';
import { type Parsed, parseContent } from '../../content/parse.ts';
import type { ContentPart } from '../../content/parts.ts';
import type { AskSql } from '../../data/sql-engine.ts';
import type { PreparedChart } from '../../kinds/chart/types.ts';
import { buildImage } from '../../kinds/image/server/build.ts';
import type { ImagePayload } from '../../kinds/image/types.ts';
import { REPLY_BUDGET, VIEW_BUDGET } from '../../protocol/budgets.ts';
import type { Position, RefreshMark } from '../../protocol/live.ts';
import type { ToolCall } from '../../protocol/part.ts';
import { quoteOwnLines } from '../../protocol/result-text.ts';
import { SCENE_META_KEY, type Scene } from '../../protocol/view-protocol.ts';
import { partsIn } from '../../rich-content/built-in-kinds.ts';
import type { Skill } from '../../skills/read-skill.ts';
import type { HeldResults } from '../../store/held-results.ts';
import type { OpenResult } from '../../store/open-record.ts';
import { type CallFacts, proxiedFiles } from '../../store/records.ts';
import { sceneOf } from '../viewing/answer-view.ts';
import { type ChartRenderer, modelImages } from './model-images.ts';
import { cutText, detailsOf, footerText, originalText, summaryRoom } from './model-text.ts';
import { isSuccess } from './run-tool.ts';

/** One call of an author's tool. */
export interface Delivery {
  ctx: ServerContext;
  /** Absent for another server's tool. */
  call?: ToolCall;
  held: HeldResults;
  /** Absent unless the server has an engine for SQL. */
  sql: AskSql | undefined;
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

const STORE_FAILED = 'The server could not store this result, so only its first page is shown.';

/** The rest of the reply. Its content comes before the summary. */
export type Outcome = Partial<CallToolResult>;

export async function richResult(
  skill: Skill,
  rich: Parsed,
  outcome: Outcome,
  delivery: Delivery,
): Promise<CallToolResult> {
  if (rich.ignored) delivery.report(rich.ignored);
  const { shown, whole } = detailsOf(skill);
  const error = skill.success && outcome.isError ? skill.omissions[0]?.note : skill.error;
  const message = [skill.caption, skill.message].filter(Boolean).join('\n');
  const { held, ctx, mark } = delivery;
  const { original, files = [] } = skill;
  const facts = {
    type: 'result' as const,
    ...factsOf(rich, delivery),
    ...(message && { message: ownCopy(message) }),
    ...(error && { error: ownCopy(error) }),
    ...(whole !== undefined && { details: ownCopy(whole) }),
    // These are whole strings of a parsed message, or were joined from such, so they hold on to no other.
    ...proxiedFiles(original, files),
  };
  const result = await held.make(facts, rich, ctx, mark);
  const asked = held.askedBy(result, ctx);
  const { root } = asked;
  const unread = root.isLive && (await root.view(0).then(() => undefined, messageOf));
  // A view that refreshes keeps its last rows. Any other gets the handle, with which it can try again.
  if (unread && mark) return { content: [{ type: 'text', text: unread }], isError: true };
  const hasSql = delivery.sql !== undefined;
  const pointer = originalText(original, files);
  // The summary comes first, so that the store knows what the typed columns take.
  const room = summaryRoom(shown.length, hasSql) - pointer.length;
  const summary = clip(quoteOwnLines(await root.summarize(room)), room);
  const handle = await (delivery.mustHold ? held.holdOrReject(result, mark) : held.hold(result, mark));
  const details = whole === undefined ? shown : cutText(shown, whole, { handle });
  const text = [details, summary + pointer, footerText(handle, hasSql)].filter(Boolean).join('\n\n');
  const drawChart = (chart: ContentPart): Promise<ImagePayload | undefined> => chartImage(chart, delivery);
  const images = await modelImages(root, { drawsViews: delivery.drawsViews, handle, drawChart });
  const content: ContentBlock[] = [...(outcome.content ?? []), { type: 'text', text: wellFormed(text) }, ...images];
  const reply = { ...outcome, content, ...(unread && { isError: true }) };
  return withScene(reply, asked, handle, unread && !outcome.isError ? { unread: true } : {});
}

export function factsOf({ content }: Parsed, { before, call }: Delivery): CallFacts {
  const parts = partsIn(content);
  const statements = parts.flatMap(([path, part]) => (part.staysIn ? [[path, { call, ...statementOf(part) }]] : []));
  return {
    madeAt: before.at,
    ...(parts.some(([, { refresh }]) => refresh?.on !== undefined) && { heard: before.heard }),
    ...(statements.length > 0 && { statements: JSON.parse(JSON.stringify(Object.fromEntries(statements))) }),
  };
}

/** The scene gets the room that the rest of the reply leaves. */
async function withScene(
  reply: CallToolResult,
  result: OpenResult,
  handle: string | undefined,
  remarks: Pick<Scene, 'unread'> = {},
): Promise<CallToolResult> {
  const content = reply.content?.map((block) => (block.type === 'image' ? { ...block, data: '' } : block));
  const left = REPLY_BUDGET - jsonLength({ ...reply, content }, REPLY_BUDGET);
  const origin = { ...remarks, ...(handle ? { handle } : { notice: STORE_FAILED }) };
  const whole = await sceneOf(result, origin, Math.max(0, Math.min(VIEW_BUDGET, left)));
  // Python's SDK refuses a reply with half a surrogate pair. A view that is fetched comes as text, where that is escaped.
  const scene = /\\ud[89a-f]/.test(JSON.stringify(whole)) ? await sceneOf(result, origin, 0) : whole;
  return { ...reply, _meta: { ...reply._meta, [SCENE_META_KEY]: scene } };
}

/** A chart that cannot be drawn still has its summary, so the call does not fail. */
async function chartImage(chart: ContentPart, { renderChart, report }: Delivery): Promise<ImagePayload | undefined> {
  try {
    if (!renderChart) return undefined;
    const { spec } = (await chart.view(Infinity)).view as PreparedChart;
    const png = spec && (await renderChart(structuredClone(spec), { timeZone: chart.zones.timeZone }));
    return png && (buildImage(png, 'image/png') as ImagePayload);
  } catch (error) {
    report(error);
    return undefined;
  }
}

export type AddView = (result: never) => unknown;

/** The `view` option: a view beside a tool's own protocol result. Whatever goes wrong is reported, and the result goes out without a view. */
export async function withAddedView(
  result: CallToolResult,
  view: AddView,
  delivery: Delivery,
): Promise<CallToolResult> {
  if (!isSuccess(result) || result._meta?.[SCENE_META_KEY]) return result;
  const { held, ctx, mark, report } = delivery;
  try {
    // A copy, so that a view that sorts its rows in place does not change what goes out.
    const drawn = await view({ content: [], ...JSON.parse(JSON.stringify(result)) } as never);
    if (drawn == null) return result;
    const rich = parseContent(held.kinds, drawn);
    const open = await held.make({ type: 'result', ...factsOf(rich, delivery) }, rich, ctx, mark);
    const handle = await held.hold(open, mark);
    const content = [
      ...contentOf(result),
      { type: 'text', text: footerText(handle, delivery.sql !== undefined) } as const,
    ];
    return await withScene(handle ? { ...result, content } : result, held.askedBy(open, ctx), handle);
  } catch (cause) {
    report(new Error(`The tool's view was left out. ${messageOf(cause)}`, { cause }));
    return result;
  }
}

/**
 * Where a result has no text and its structured content is not an object, the SDK adds that as text. It would not once
 * our block is there, so it is added here.
 */
function contentOf({ content = [], structuredContent }: CallToolResult): ContentBlock[] {
  const isTold =
    structuredContent === undefined || isObject(structuredContent) || content.some(({ type }) => type === 'text');
  return isTold ? content : [...content, { type: 'text', text: JSON.stringify(structuredContent) }];
}
