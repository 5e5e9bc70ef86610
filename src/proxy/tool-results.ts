// Passes calls of the server's tools on, and decides what the host gets for each result.
import type { CallToolResult } from '@modelcontextprotocol/server';
import { type Fields, isRecord } from '../base/intake.ts';
import { messageOf } from '../base/text.ts';
import { isSuccess } from '../delivery/sending/run-tool.ts';
import { REFRESH_ARGUMENT, REFRESH_META_KEY } from '../protocol/live.ts';
import { withoutClaimToHandle } from '../protocol/result-text.ts';
import { SCENE_META_KEY } from '../protocol/view-protocol.ts';
import type { Holder } from './holder.ts';
import { PAST_LIMIT } from './lines.ts';
import {
  answerWith,
  fieldsOf,
  type Packet,
  packetOf,
  type Request,
  RICH_KEY,
  readWhole,
  type Send,
} from './message.ts';
import type { Peer } from './peer.ts';
import { failedCall, isTooLarge, neitherHeldNorPassed, withoutKeptBlocks } from './too-large.ts';
import type { Tools } from './tools.ts';

interface Setting {
  over: number;
  server: Peer;
  tools: Tools;
  holder: Promise<Holder>;
  toHost: Send;
  handshake(): Request | undefined;
  /** The proxy does not end before this work has. If it fails, `unchanged` goes to the host. */
  track(work: Promise<void>, unchanged: Packet): void;
  report(error: unknown): void;
}

export class ToolResults {
  readonly #setting: Setting;
  #lastLarge: Promise<void> = Promise.resolve();

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  call(packet: Packet, given: Request): void {
    const [call, calledAt] = [withMarkInMeta(given), Date.now()];
    this.#setting.server.forward(call === given ? packet : packetOf(call), (answer) => {
      const { result, error } = answer.message;
      const isPlain = !answer.isUnread && !(result && (this.#mayHold(answer) || asPlain(result) !== result));
      if (error?.message === PAST_LIMIT) {
        return this.#setting.toHost(
          answerWith(answer, failedCall(call, ['The tool ran, but its result is lost.', PAST_LIMIT])),
        );
      }
      if (isPlain && !isTooLarge(answer)) return this.#setting.toHost(answer);
      const answering = (): Promise<void> => this.#answerTo(call, answer, calledAt).then(this.#setting.toHost);
      // Several large results at once might not fit in the heap.
      const work = isTooLarge(answer) ? this.#lastLarge.then(answering) : answering();
      if (isTooLarge(answer)) this.#lastLarge = work.catch(() => {});
      this.#setting.track(work, answer);
    });
  }

  /** A quick look, which spares most results the rest. */
  #mayHold({ message: { result = {} }, line }: Packet): boolean {
    return (
      isSuccess(result) && (line.length > this.#setting.over || line.includes(RICH_KEY) || line.includes('"blob"'))
    );
  }

  /** The tool's result held, or else as it came, or else an error that says why it is neither. */
  async #answerTo(call: Request, unread: Packet, calledAt: number): Promise<Packet> {
    const { holder, report } = this.#setting;
    let answer = unread;
    let cause = 'The proxy holds no results of this tool.';
    let plainly: ((result: Fields) => Fields) | undefined;
    try {
      const isOurs = this.#setting.tools.mayHold(await this.#setting.tools.find(call.params?.name, call));
      if (isOurs) {
        answer = await readWhole(unread);
        plainly = asPlain;
        cause = 'The proxy holds only the text and data of a result that is no error.';
      }
      if (isOurs && answer.message.result && this.#mayHold(answer)) {
        const isTrusted = this.#setting.tools.isTrusted(String(call.params?.name));
        const calling = { call, handshake: this.#setting.handshake(), calledAt, isTrusted };
        const { held, notes } = await (await holder).hold(answer, calling);
        const packet = held && answerWith(answer, held);
        if (packet) return isTooLarge(packet) ? answerWith(answer, withoutKeptBlocks(call, packet)) : packet;
        if (notes.length > 0) {
          plainly = (result) => asPlain({ ...result, content: [...(result.content as unknown[]), ...notes] });
          cause = notes.map(({ text }) => text).join(' ');
        }
      }
    } catch (error) {
      cause = `It could not be held. ${messageOf(error)}`;
      report(
        `The answer to tools/call ${isTooLarge(answer) ? 'became an error' : 'went on unchanged'}. ${messageOf(error)}`,
      );
    }
    const { result, error } = answer.message;
    if (isTooLarge(answer)) return error ? answer : answerWith(answer, neitherHeldNorPassed(call, answer, cause));
    const plain = result && plainly?.(result);
    return plain && plain !== result ? answerWith(answer, plain) : answer;
  }
}

/** Another server's tool would refuse the argument by which a view marks a refresh. This library reads either place. */
function withMarkInMeta(call: Request): Request {
  const { [REFRESH_ARGUMENT]: mark, ...others } = fieldsOf(call.params?.arguments);
  if (mark === undefined) return call;
  const _meta = { ...fieldsOf(call.params?._meta), [REFRESH_META_KEY]: mark };
  return { ...call, params: { ...call.params, arguments: others, _meta } };
}

/** A result that passes must not look like one of ours to our page. It is the very same object unless it does. */
function asPlain(result: Fields): Fields {
  const { [SCENE_META_KEY]: scene, ..._meta } = fieldsOf(result._meta);
  const plain = scene === undefined ? result : { ...result, _meta };
  const hasBlocks = Array.isArray(plain.content) && plain.content.every(isRecord);
  return hasBlocks ? withoutClaimToHandle(plain as CallToolResult) : plain;
}
