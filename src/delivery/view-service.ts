import type { ServerContext } from '@modelcontextprotocol/server';
import { LRUCache } from 'lru-cache';
import { isRecord } from '../base/intake.ts';
import { jsonLength } from '../base/json-length.ts';
import { MAX_WHOLE_PART_BYTES } from '../base/limits.ts';
import { count } from '../base/text.ts';
import type { ViewRequest } from '../protocol/view-protocol.ts';
import type { HeldResults } from '../store/held-results.ts';
import { answerView } from './answer-view.ts';

const MAX_REQUEST_LENGTH = 16_000;
const ASKS: readonly unknown[] = ['scene', 'part', 'page', 'all'] satisfies ViewRequest['ask'][];

/** Answers the view, whether it asks by tool or by resource. Some hosts let the model ask too, so nothing is trusted. */
export class ViewService {
  readonly #held: HeldResults;
  /** Long answers, so that each is made once and not once a slice. */
  readonly #answers = new LRUCache<string, string[]>({
    maxSize: 2 * MAX_WHOLE_PART_BYTES,
    sizeCalculation: (slices) => slices.reduce((length, slice) => length + slice.length, 0),
  });

  constructor(held: HeldResults) {
    this.#held = held;
  }

  async reply(given: unknown, ctx: ServerContext): Promise<string> {
    const { slice = 0, ...request } = checkRequest(given);
    const result = await this.#held.open(request.handle, ctx);
    const key = JSON.stringify([request.handle, request.ask, request.part, request.query]);
    let slices = this.#answers.get(key);
    if (!slices) {
      slices = answerView(result, request);
      if (slices.length > 1) this.#answers.set(key, slices);
    }
    const reply = slices[slice];
    if (reply === undefined) throw new RangeError(`There is no slice ${slice} among ${count(slices.length, 'slice')}.`);
    return reply;
  }
}

function checkRequest(given: unknown): ViewRequest {
  const refuse = (cause: string): never => {
    throw new TypeError(`Invalid view request: ${cause}.`);
  };
  if (!isRecord(given)) return refuse('it is not an object');
  if (jsonLength(given, MAX_REQUEST_LENGTH) > MAX_REQUEST_LENGTH) {
    refuse(`it is longer than the limit of ${count(MAX_REQUEST_LENGTH, 'character')}`);
  }
  const { handle, ask = 'scene', part = '', query = {}, slice = 0 } = given;
  if (typeof handle !== 'string') refuse('handle is not a string');
  if (!ASKS.includes(ask)) refuse(`ask is not one of ${ASKS.join(', ')}`);
  if (typeof part !== 'string') refuse('part is not a string');
  if (!isRecord(query)) refuse('query is not an object');
  if (!Number.isSafeInteger(slice)) refuse('slice is not a whole number');
  return { handle, ask, part, query, slice } as ViewRequest;
}
