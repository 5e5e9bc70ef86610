// The way in for sending: it runs a tool, and turns what that returns into the protocol's result.
import type { CallToolResult } from '@modelcontextprotocol/server';
import { ownCopy } from '../../base/own-copy.ts';
import { messageOf } from '../../base/text.ts';
import { parseContent } from '../../content/parse.ts';
import { textResult, withoutClaimToHandle } from '../../protocol/result-text.ts';
import { SCENE_META_KEY } from '../../protocol/view-protocol.ts';
import { builtInKinds } from '../../rich-content/built-in-kinds.ts';
import type { Skill } from '../../skills/read-skill.ts';
import { cutText, detailsOf } from './model-text.ts';
import { type AddView, type Delivery, type Outcome, richResult, withAddedView } from './rich-result.ts';
import { runTool } from './run-tool.ts';
import { checkStructuredContent, structuredContentOf } from './structured.ts';

/** Runs a tool, and turns what it returns into what goes on the wire. A protocol result passes through. */
export async function toWireResult(
  run: () => unknown,
  view: AddView | undefined,
  delivery: Delivery,
): Promise<CallToolResult> {
  const result = await resultOf(run, delivery);
  return view ? withAddedView(result, view, delivery) : result;
}

async function resultOf(run: () => unknown, delivery: Delivery): Promise<CallToolResult> {
  const ran = await runTool(run, delivery.held.kinds);
  if ('skill' in ran) return skillResult(ran.skill, delivery);
  if (delivery.outputSchema) await checkStructuredContent(ran.passed, delivery.outputSchema);
  // A tool may pass on a whole result of ours, as a gateway does.
  return ran.passed._meta?.[SCENE_META_KEY] ? ran.passed : withoutClaimToHandle(ran.passed);
}

async function skillResult(read: Skill, given: Delivery): Promise<CallToolResult> {
  const [skill, outcome] = await withOutcome(read, given);
  const { mark } = given;
  // After a failure the view goes on showing its last result, which must keep its place.
  const delivery = mark && outcome.isError ? { ...given, mark: { ...mark, view: `${mark.view} failed` } } : given;
  const [omission] = skill.omissions;
  if (omission) delivery.report(omission.cause);
  if (skill.rich) return richResult(skill, skill.rich, outcome, delivery);
  return { ...(await plainResult(skill, delivery)), ...outcome };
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
async function plainResult(skill: Skill, { held, ctx, mark, before }: Delivery): Promise<CallToolResult> {
  const { shown, whole } = detailsOf(skill);
  const outcome = skill.success ? 'The tool succeeded.' : 'The tool failed and gave no reason.';
  if (whole === undefined) return withoutClaimToHandle(textResult(shown || outcome));
  const start = parseContent(builtInKinds, { kind: 'markdown', text: asMarkdown(cutText(shown, whole)) });
  const facts = { type: 'text', text: ownCopy(whole), madeAt: before.at } as const;
  const handle = await held.hold(await held.make(facts, start, ctx, mark), mark);
  return textResult(cutText(shown, whole, { handle }));
}

/** Markdown that draws as this text, with its lines and indents. */
function asMarkdown(text: string): string {
  return text
    .replace(/[!-/:-@[-`{-~]/g, '\\$&')
    .replace(/^[ \t]+/gm, (indent) => '\u00a0'.repeat(indent.length))
    .replace(/\r?\n/g, '  \n');
}
