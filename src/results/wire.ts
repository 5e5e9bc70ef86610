import type { CallToolResult, ContentBlock, ServerContext } from '@modelcontextprotocol/server';
import { buildImage } from '../kinds/image/build.ts';
import type { ImagePayload } from '../kinds/image/model.ts';
import { jsonLength } from '../kinds/json-length.ts';
import type { JsonObject } from '../kinds/model.ts';
import type { Parsed } from '../kinds/parse.ts';
import { clip, count } from '../kinds/text.ts';
import { sceneOf } from './answer-view.ts';
import { DETAILS_BUDGET, REPLY_BUDGET, VIEW_BUDGET } from './budgets.ts';
import type { HeldResults } from './held-results.ts';
import { type ChartRenderer, modelImages } from './model-images.ts';
import { detailsText, READ_TOOL, summaryText } from './model-text.ts';
import { readSkill, type Skill } from './read-skill.ts';
import { SCENE_META_KEY } from './view-protocol.ts';

const MAX_STRUCTURED_LENGTH = 40_000;
/** The record and its place in the store, besides the content. */
const RECORD_BYTES = 512;
const STORE_FAILED = 'The server could not store this result, so only its first page is shown.';

/** One call of an author's tool. */
export interface Delivery {
  ctx: ServerContext;
  held: HeldResults;
  hasOutputSchema: boolean;
  /** Whether the client is known to draw MCP Apps. */
  drawsViews: boolean;
  renderChart: ChartRenderer | undefined;
  report(error: unknown): void;
}

/** Turns what a tool returned into what goes on the wire. A protocol result passes through. */
export async function toWireResult(returned: unknown, delivery: Delivery): Promise<CallToolResult> {
  const skill = readSkill(returned);
  if (!skill) return returned as CallToolResult;
  const outcome = {
    ...(!skill.success && { isError: true }),
    // Clients check structuredContent against the schema, which a failure's context need not fit.
    ...(skill.success && delivery.hasOutputSchema && { structuredContent: skill.context }),
  };
  if (!skill.rich) return { content: [{ type: 'text', text: detailsText(skill) }], ...outcome };
  if (jsonLength(outcome, MAX_STRUCTURED_LENGTH) > MAX_STRUCTURED_LENGTH) {
    throw new RangeError(
      `The context is over the limit of ${count(MAX_STRUCTURED_LENGTH, 'character')} for structuredContent. ` +
        'Move the data into the rich content.',
    );
  }
  return richResult(skill, skill.rich, outcome, delivery);
}

async function richResult(skill: Skill, rich: Parsed, outcome: object, delivery: Delivery): Promise<CallToolResult> {
  const details = detailsText(skill);
  const shown = fitDetails(details);
  const draft = {
    bytes: RECORD_BYTES + rich.bytes + 2 * details.length,
    ...(skill.message && { message: skill.message }),
    ...(skill.error && { error: skill.error }),
    ...(shown !== details && { details }),
    content: rich.dict,
  };
  const handle = await delivery.held.hold(draft, delivery.ctx);
  const text = [shown, summaryText(rich.dict, handle, shown.length)].filter(Boolean).join('\n\n');
  const drawChart = (spec: JsonObject): Promise<ImagePayload | undefined> => chartImage(spec, delivery);
  const images = await modelImages(rich.dict, { drawsViews: delivery.drawsViews, handle, drawChart });
  const content: ContentBlock[] = [{ type: 'text', text }, ...images];

  const budgeted = content.map((block) => (block.type === 'image' ? { ...block, data: '' } : block));
  const room = Math.min(VIEW_BUDGET, REPLY_BUDGET - jsonLength({ content: budgeted, ...outcome }, Infinity));
  const scene = sceneOf(draft, handle ? { handle } : { notice: STORE_FAILED }, room);
  return { content, ...outcome, _meta: { [SCENE_META_KEY]: scene } };
}

/** Measured as JSON, where one control character takes six. */
function fitDetails(details: string): string {
  if (jsonLength(details, DETAILS_BUDGET) <= DETAILS_BUDGET) return details;
  let length = DETAILS_BUDGET;
  while (jsonLength(details.slice(0, length), DETAILS_BUDGET) > DETAILS_BUDGET) length = Math.floor(length * 0.9);
  return `${clip(details, length)}\n(Cut from ${count(details.length, 'character')}: ${READ_TOOL} has it all as part "context".)`;
}

/** A chart that cannot be drawn still has its summary, so the call does not fail. */
async function chartImage(spec: JsonObject, { renderChart, report }: Delivery): Promise<ImagePayload | undefined> {
  try {
    const png = await renderChart?.(spec);
    return png && (buildImage(png, 'image/png') as ImagePayload);
  } catch (error) {
    report(error);
    return undefined;
  }
}
