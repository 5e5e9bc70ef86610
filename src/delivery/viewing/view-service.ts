// The view's one way in to the server. It checks each request, and hands it to the code that answers that sort.
import type { ServerContext } from '@modelcontextprotocol/server';
import { isRecord } from '../../base/intake.ts';
import { jsonLength } from '../../base/json-length.ts';
import { memo } from '../../base/kept.ts';
import { count } from '../../base/text.ts';
import { runInSlices } from '../../base/work.ts';
import type { PageScript } from '../../protocol/page-scripts.ts';
import { encodeSlice, namesAnswer, type ViewRequest } from '../../protocol/view-protocol.ts';
import { type HeldResults, ResultGoneError } from '../../store/held-results.ts';
import { inOwnersTurn } from '../../store/open-record.ts';
import { isLaterThan } from '../../store/records.ts';
import { holdSelection } from '../answering/held-selection.ts';
import { answerView, sliceAt, slicesOf } from './answer-view.ts';
import { type Authorize, Polls } from './polls.ts';
import type { Updates } from './updates.ts';

const MAX_REQUEST_LENGTH = 16_000;
/** For a request that may list values. A thousand keys as long as UUIDs fit in this. */
const MAX_LISTING_LENGTH = 64_000;
const ASKS: readonly unknown[] = [
  'scene',
  'part',
  'page',
  'all',
  'hold',
  'wait',
  'script',
  'names',
] satisfies ViewRequest['ask'][];

/** Answers the view, whether it asks by tool or by resource. Some hosts let the model ask too, so nothing is trusted. */
export type ViewService = (request: unknown, ctx: ServerContext) => Promise<string>;

/** Gives the text of one of the page's scripts, and rejects if there is none with that hash. */
type FindScript = (hash: string) => Promise<PageScript>;

const slicesOfScript = memo(({ text }: PageScript) => runInSlices(slicesOf(JSON.stringify(text))));

export function serveViews(
  held: HeldResults,
  updates: Updates,
  authorize: Authorize,
  findScript: FindScript,
  tools: ReadonlyMap<string, unknown>,
): ViewService {
  const polls = new Polls(held, updates, authorize);
  return async (given, ctx) => {
    const request = checkRequest(given);
    if (request.ask === 'names') return namesAnswer(request.handle, tools.keys());
    if (request.ask !== 'script') return reply(held, polls, request, ctx);
    return sliceAt(await slicesOfScript(await findScript(request.handle)), request.slice);
  };
}

async function reply(held: HeldResults, polls: Polls, request: ViewRequest, ctx: ServerContext): Promise<string> {
  const whole = (answer: unknown): string => encodeSlice({ total: 1, text: JSON.stringify(answer) });
  if (request.ask === 'wait') return whole(await polls.answer(request.query ?? {}, ctx));
  const result = await held.open(request.handle, ctx);
  // Pages of two results must never be mixed.
  if (isLaterThan(result.record, request.handle)) throw new ResultGoneError();
  if (request.ask === 'hold') return whole(await holdSelection(held, result, request, ctx));
  return inOwnersTurn(result, ctx.mcpReq.signal, (signal) => answerView(result, request, signal));
}

function checkRequest(given: unknown): ViewRequest {
  const refuse = (cause: string): never => {
    throw new TypeError(`Invalid view request: ${cause}.`);
  };
  if (!isRecord(given)) return refuse('it is not an object');
  const most = given.ask === 'hold' || given.ask === 'page' ? MAX_LISTING_LENGTH : MAX_REQUEST_LENGTH;
  if (jsonLength(given, most) > most) refuse(`it is longer than the limit of ${count(most, 'character')}`);
  const { handle, ask = 'scene', part = '', query = {}, slice = 0, stamp } = given;
  if (typeof handle !== 'string') refuse('handle is not a string');
  if (!ASKS.includes(ask)) refuse(`ask is not one of ${ASKS.join(', ')}`);
  if (typeof part !== 'string') refuse('part is not a string');
  if (!isRecord(query)) refuse('query is not an object');
  if (!Number.isSafeInteger(slice)) refuse('slice is not a whole number');
  return { handle, ask, part, query, slice, stamp } as ViewRequest;
}
