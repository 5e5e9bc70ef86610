import type { CallToolResult, ContentBlock, ServerContext } from '@modelcontextprotocol/server';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import { jsonLength } from '../base/json-length.ts';
import { ownCopy } from '../base/own-copy.ts';
import { messageOf, wellFormed } from '../base/text.ts';
import type { AnyContent } from '../content/kind.ts';
import { type Parsed, parseContent } from '../content/parse.ts';
import type { ContentPart } from '../content/parts.ts';
import { kindOf } from '../content/registry.ts';
import type { PreparedChart } from '../kinds/chart/types.ts';
import { buildImage } from '../kinds/image/server/build.ts';
import type { ImagePayload } from '../kinds/image/types.ts';
import { REPLY_BUDGET, VIEW_BUDGET } from '../protocol/budgets.ts';
import type { Position, RefreshMark } from '../protocol/live.ts';
import { SCENE_META_KEY } from '../protocol/view-protocol.ts';
import { builtInKinds } from '../rich-content/built-in-kinds.ts';
import type { Skill } from '../skills/read-skill.ts';
import type { HeldResults } from '../store/held-results.ts';
import { sceneOf } from './answer-view.ts';
import { detailsOf } from './details.ts';
import { type ChartRenderer, modelImages } from './model-images.ts';
import { cutText, footerText, summaryRoom } from './model-text.ts';
import { runTool } from './run-tool.ts';
import { checkStructuredContent, structuredContentOf } from './structured.ts';

const STORE_FAILED = 'The server could not store this result, so only its first page is shown.';

/** One call of an author's tool. */
export interface Delivery {
  ctx: ServerContext;
  held: HeldResults;
  outputSchema: StandardSchemaV1 | undefined;
  /** Whether the client is known to draw MCP Apps. */
  drawsViews: boolean;
  renderChart: ChartRenderer | undefined;
  /** The updates that were known before the tool ran. */
  before: Position;
  /** Present if a view made the call to refresh itself. */
  mark: RefreshMark | undefined;
  report(error: unknown): void;
}

type Outcome = Pick<CallToolResult, 'isError' | 'structuredContent'>;

/** Runs a tool, and turns what it returns into what goes on the wire. A protocol result passes through. */
export async function toWireResult(run: () => unknown, delivery: Delivery): Promise<CallToolResult> {
  const ran = await runTool(run);
  if ('skill' in ran) return skillResult(ran.skill, delivery);
  if (delivery.outputSchema) await checkStructuredContent(ran.passed, delivery.outputSchema);
  return ran.passed;
}

async function skillResult(read: Skill, given: Delivery): Promise<CallToolResult> {
  const [skill, outcome] = await withOutcome(read, given);
  const { mark } = given;
  // After a failure the view goes on showing its last result, which must keep its place.
  const delivery = mark && outcome.isError ? { ...given, mark: { ...mark, view: `${mark.view} failed` } } : given;
  const [omission] = skill.omissions;
  if (omission) delivery.report(omission.cause);
  if (skill.rich) return richResult(skill, skill.rich, outcome, delivery);
  return { content: [{ type: 'text', text: wellFormed(await plainText(skill, delivery)) }], ...outcome };
}

async function withOutcome(skill: Skill, { outputSchema, ctx }: Delivery): Promise<[Skill, Outcome]> {
  // Clients check structuredContent against the schema, which a failure's context need not fit.
  if (!skill.success) return [skill, { isError: true }];
  if (!outputSchema) return [skill, {}];
  try {
    return [skill, { structuredContent: await structuredContentOf(skill, outputSchema, Boolean(ctx.http)) }];
  } catch (cause) {
    // Clients take a result without structuredContent only as an error, so the text says that the work was done.
    const note = `The tool succeeded, but its structured result cannot be sent. ${messageOf(cause)}`;
    return [{ ...skill, omissions: [{ note, cause }, ...skill.omissions] }, { isError: true }];
  }
}

/** Only text that is over its budget is held. */
async function plainText(skill: Skill, { held, ctx, mark, before }: Delivery): Promise<string> {
  const { shown, whole } = detailsOf(skill);
  if (whole === undefined)
    return shown || (skill.success ? 'The tool succeeded.' : 'The tool failed and gave no reason.');
  const start = parseContent(builtInKinds, { kind: 'markdown', text: asMarkdown(cutText(shown, whole)) });
  const draft = { madeAt: before.at, details: ownCopy(whole), textOnly: true } as const;
  const handle = await held.hold(await held.make(draft, start, ctx, mark), mark);
  return cutText(shown, whole, { handle });
}

/** Markdown that draws as this text, with its lines and indents. */
function asMarkdown(text: string): string {
  return text
    .replace(/[!-/:-@[-`{-~]/g, '\\$&')
    .replace(/^[ \t]+/gm, (indent) => '\u00a0'.repeat(indent.length))
    .replace(/\r?\n/g, '  \n');
}

async function richResult(skill: Skill, rich: Parsed, outcome: Outcome, delivery: Delivery): Promise<CallToolResult> {
  const { shown, whole } = detailsOf(skill);
  const error = skill.success && outcome.isError ? skill.omissions[0]?.note : skill.error;
  const { held, ctx, mark, before } = delivery;
  const draft = {
    madeAt: before.at,
    ...(followsUri(rich.content) && { heard: before.heard }),
    ...(skill.message && { message: ownCopy(skill.message) }),
    ...(error && { error: ownCopy(error) }),
    ...(whole !== undefined && { details: ownCopy(whole) }),
  };
  const result = await held.make(draft, rich, ctx, mark);
  const { root } = result;
  // The summary comes first, so that the store knows what the typed columns take.
  const summary = await root.summarize(summaryRoom(shown.length));
  const handle = await held.hold(result, mark);
  const details = whole === undefined ? shown : cutText(shown, whole, { handle });
  const text = [details, summary, footerText(handle)].filter(Boolean).join('\n\n');
  const drawChart = (chart: ContentPart): Promise<ImagePayload | undefined> => chartImage(chart, delivery);
  const images = await modelImages(root, { drawsViews: delivery.drawsViews, handle, drawChart });
  const content: ContentBlock[] = [{ type: 'text', text: wellFormed(text) }, ...images];

  const budgeted = content.map((block) => (block.type === 'image' ? { ...block, data: '' } : block));
  const room = Math.min(VIEW_BUDGET, REPLY_BUDGET - jsonLength({ content: budgeted, ...outcome }, Infinity));
  const scene = await sceneOf(result, handle ? { handle } : { notice: STORE_FAILED }, room);
  return { content, ...outcome, _meta: { [SCENE_META_KEY]: scene } };
}

function followsUri(content: AnyContent): boolean {
  return content.refresh?.on !== undefined || (kindOf(builtInKinds, content).parts?.(content) ?? []).some(followsUri);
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
