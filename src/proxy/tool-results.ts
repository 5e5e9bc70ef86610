// Passes calls of the server's tools on, and decides what the host gets for each result, be it given at once or by a task.
import type { CallToolResult } from '@modelcontextprotocol/server';
import { LRUCache } from 'lru-cache';
import { type Fields, isRecord } from '../base/intake.ts';
import { messageOf } from '../base/text.ts';
import { isComplete } from '../delivery/sending/run-tool.ts';
import { REFRESH_ARGUMENT, REFRESH_META_KEY } from '../protocol/live.ts';
import { withoutClaimToHandle } from '../protocol/result-text.ts';
import { SCENE_META_KEY } from '../protocol/view-protocol.ts';
import type { Holder } from './holder.ts';
import { PAST_LIMIT } from './lines.ts';
import {
  answerWith,
  fieldsOf,
  type Message,
  type Packet,
  packetOf,
  type Request,
  RICH_KEY,
  readWhole,
  type Send,
  withBlocks,
} from './message.ts';
import type { Peer } from './peer.ts';
import { failedCall, isTooLarge, neitherHeldNorPassed, withoutKeptBlocks } from './too-large.ts';
import type { Tools } from './tools.ts';

/** Of more tasks than this, the results of those that were asked about longest ago pass unchanged. */
const MAX_TASKS = 10_000;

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

/** The call that a result is for. */
interface Called {
  call: Request;
  calledAt: number;
}

/** Where a message has a tool's result. */
interface Place {
  resultIn(message: Message): Fields | undefined;
  withResult(message: Message, result: Fields): Packet;
}

const AS_ANSWER: Place = { resultIn: ({ result }) => result, withResult: answerWith };

/** From 2026-07-28 the state of a task has the result, once it is complete. */
const inTask = (key: 'result' | 'params'): Place => ({
  resultIn: ({ [key]: task }) => (isRecord(task?.result) ? task.result : undefined),
  withResult: (message, result) => packetOf({ ...message, [key]: { ...message[key], result } }),
});

export class ToolResults {
  readonly #setting: Setting;
  readonly #tasks = new LRUCache<string, Called>({ max: MAX_TASKS });
  #lastLarge: Promise<void> = Promise.resolve();

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  call(packet: Packet, given: Request): void {
    const called = { call: withMarkInMeta(given), calledAt: Date.now() };
    this.#setting.server.forward(called.call === given ? packet : packetOf(called.call), (answer) => {
      const { task, resultType, taskId } = answer.message.result ?? {};
      const started = resultType === 'task' ? taskId : fieldsOf(task).taskId;
      if (typeof started === 'string') this.#tasks.set(started, withoutArguments(called));
      this.#passOn(answer, AS_ANSWER, called);
    });
  }

  /** For `tasks/result`, which gives the result in 2025, and for `tasks/get`. */
  askAboutTask(packet: Packet, { method, params }: Request): void {
    const called = this.#tasks.get(String(params?.taskId));
    const place = method === 'tasks/result' ? AS_ANSWER : inTask('result');
    if (called) this.#setting.server.forward(packet, (answer) => this.#passOn(answer, place, called));
    else this.#setting.server.send(packet);
  }

  /** For `notifications/tasks`. */
  tellOfTask(packet: Packet): void {
    const called = this.#tasks.get(String(packet.message.params?.taskId));
    if (called) this.#passOn(packet, inTask('params'), called);
    else this.#setting.toHost(packet);
  }

  #passOn(packet: Packet, place: Place, called: Called): void {
    const { toHost } = this.#setting;
    const { message } = packet;
    const result = place.resultIn(message);
    const mayChange = packet.isUnread || (result && (this.#mayHold(packet, result) || asPlain(result) !== result));
    if (message.error?.message === PAST_LIMIT && place === AS_ANSWER) {
      toHost(answerWith(message, failedCall(called.call, ['The tool ran, but its result is lost.', PAST_LIMIT])));
    } else if (mayChange || isTooLarge(packet)) this.#change(packet, place, called);
    else toHost(packet);
  }

  #change(packet: Packet, place: Place, called: Called): void {
    const changing = (): Promise<void> => this.#forHost(packet, place, called).then(this.#setting.toHost);
    // Several large results at once might not fit in the heap.
    const work = isTooLarge(packet) ? this.#lastLarge.then(changing) : changing();
    if (isTooLarge(packet)) this.#lastLarge = work.catch(() => {});
    this.#setting.track(work, packet);
  }

  /** A quick look, which spares a result of a few words the rest. */
  #mayHold({ line }: Packet, result: Fields): boolean {
    if (!isComplete(result)) return false;
    if (result.isError) return line.length > this.#setting.over;
    if (line.length > this.#setting.over || line.includes(RICH_KEY) || result.structuredContent != null) return true;
    const [first, second] = Array.isArray(result.content) ? result.content : [];
    return second !== undefined || first?.type === 'resource' || /[\r\n[<]/.test(String(first?.text));
  }

  /** The message with the tool's result held, or else as it came, or else with an error that says why it is neither. */
  async #forHost(unread: Packet, place: Place, { call, calledAt }: Called): Promise<Packet> {
    const { holder, tools, report } = this.#setting;
    let packet = unread;
    let cause = 'The proxy holds no results of this tool.';
    let passing: Fields | undefined;
    try {
      const isOurs = tools.mayHold(await tools.find(call.params?.name, call));
      if (isOurs) {
        packet = await readWhole(unread);
        cause = 'The proxy holds only text and data, and of an error only a log.';
      }
      const result = isOurs ? place.resultIn(packet.message) : undefined;
      passing = result && asPlain(result);
      if (result && this.#mayHold(packet, result)) {
        const isTrusted = tools.isTrusted(String(call.params?.name));
        const calling = { call, handshake: this.#setting.handshake(), calledAt, isTrusted };
        const { held, notes, withHandle } = await (await holder).hold(result, calling);
        const changed = held && place.withResult(packet.message, held);
        if (changed && !isTooLarge(changed)) return changed;
        if (changed) return place.withResult(packet.message, withoutKeptBlocks(call, held, changed));
        passing = asPlain(withBlocks(result, notes));
        passing = withHandle?.(passing) ?? passing;
        if (notes.length > 0) cause = notes.map(({ text }) => text).join(' ');
      }
    } catch (error) {
      cause = `It could not be held. ${messageOf(error)}`;
      const outcome = isTooLarge(packet) ? 'became an error' : 'went on unchanged';
      report(`The answer to tools/call ${outcome}. ${messageOf(error)}`);
    }
    const { message } = packet;
    const result = place.resultIn(message);
    if (!isTooLarge(packet)) return passing && passing !== result ? place.withResult(message, passing) : packet;
    const hasResult = place === AS_ANSWER ? !message.error : result !== undefined;
    return hasResult ? place.withResult(message, neitherHeldNorPassed(call, result, packet, cause)) : packet;
  }
}

/** Arguments may be large, and a task's result needs none of them. */
function withoutArguments({ call, calledAt }: Called): Called {
  const { arguments: _arguments, ...params } = call.params ?? {};
  return { call: { ...call, params }, calledAt };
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
