// The SDK's HTTP transport parses and writes messages by itself. That would round numbers, and would parse a long answer
// all at once. So it gets each message with its numbers marked, and a short stand-in for a long answer.
import { randomUUID } from 'node:crypto';
import { runInSlices, type Work } from '../base/work.ts';
import { markNumbers, restoreNumbers } from './exact-numbers.ts';
import { PIECE_BYTES } from './json-cursor.ts';
import { MessageBytes } from './lines.ts';
import { fromLine, type Message, type Packet, packetOf } from './message.ts';

const [LINE_FEED, RETURN, SPACE] = [10, 13, 32];
const DATA_FIELD = Buffer.from('data:');
const LINE_END = Buffer.of(LINE_FEED);

export class ExactFetch {
  readonly #key = randomUUID();
  readonly #longAnswers = new Map<unknown, Packet>();

  readonly fetch: typeof fetch = async (url, init) => {
    const sent = typeof init?.body === 'string' ? { ...init, body: restoreNumbers(init.body) } : init;
    const response = await fetch(url, sent);
    if (!response.ok || !response.body) return response;
    const isEvents = response.headers.get('content-type')?.includes('event-stream');
    return new Response(response.body.pipeThrough(isEvents ? this.#events() : this.#wholeBody()), response);
  };

  /** For a message as the transport gives it. */
  packetOf(message: Message): Packet {
    const name = message.result?.[this.#key];
    const long = this.#longAnswers.get(name);
    this.#longAnswers.delete(name);
    return long ?? packetOf(message);
  }

  #wholeBody(): TransformStream<Uint8Array, Uint8Array> {
    const body = new MessageBytes();
    return new TransformStream({
      transform: (chunk) => body.add(asBuffer(chunk)),
      flush: async (output) => {
        body.add(LINE_END);
        output.enqueue(Buffer.from(await this.#forTransport(body.take())));
      },
    });
  }

  /** Gathers the data of each event, and passes its other fields on as they are. */
  #events(): TransformStream<Uint8Array, Uint8Array> {
    const data = new MessageBytes();
    /** The line so far, until it is known to be data. */
    let line: Buffer | undefined = Buffer.of();
    let followsReturn = false;
    return new TransformStream({
      transform: async (chunk, output) => {
        for (const [piece, lineEnd] of cutAtLineEnds(asBuffer(chunk))) {
          const isSecondHalf = followsReturn && lineEnd === LINE_FEED && piece.length === 0;
          followsReturn = lineEnd === RETURN;
          if (isSecondHalf) continue;
          if (line) line = Buffer.concat([line, piece]);
          else data.add(piece);
          if (line?.subarray(0, DATA_FIELD.length).equals(DATA_FIELD)) {
            data.add(line.subarray(DATA_FIELD.length));
            line = undefined;
          }
          if (lineEnd === undefined) continue;
          if (line?.length === 0 && !data.isEmpty) {
            data.add(LINE_END);
            output.enqueue(Buffer.from(`data: ${(await this.#forTransport(data.take())).trim()}\n`));
          } else if (!line && data.isEmpty) output.enqueue(Buffer.from('data:\n'));
          if (line) output.enqueue(Buffer.concat([line, LINE_END]));
          line = Buffer.of();
        }
      },
    });
  }

  async #forTransport(bytes: Buffer): Promise<string> {
    if (bytes.length <= PIECE_BYTES) return markNumbers(bytes.toString());
    const packet = fromLine(await runInSlices(onOneLine(bytes)));
    if (!packet.isUnread) return markNumbers(packet.line.toString());
    const name = randomUUID();
    this.#longAnswers.set(name, packet);
    return JSON.stringify({ ...packet.message, result: { [this.#key]: name } });
  }
}

function asBuffer({ buffer, byteOffset, byteLength }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

/** Each piece with the byte that ends it, which the last lacks. */
function* cutAtLineEnds(chunk: Buffer): Generator<[piece: Buffer, lineEnd: number | undefined]> {
  let [feed, back] = [chunk.indexOf(LINE_FEED), chunk.indexOf(RETURN)];
  for (let start = 0; start < chunk.length; ) {
    if (feed >= 0 && feed < start) feed = chunk.indexOf(LINE_FEED, start);
    if (back >= 0 && back < start) back = chunk.indexOf(RETURN, start);
    const end = Math.min(...[feed, back].filter((at) => at >= 0), chunk.length);
    yield [chunk.subarray(start, end), chunk[end]];
    start = end + 1;
  }
}

/** JSON that ends in a line break, without any other and without indents. The bytes are changed in place. */
function* onOneLine(bytes: Buffer): Work<Buffer> {
  const last = bytes.length - 1;
  let length = Math.min(...[LINE_FEED, RETURN].map((mark) => bytes.indexOf(mark)).filter((at) => at >= 0));
  let isIndent = true;
  for (let from = length; from < last; from += PIECE_BYTES) {
    for (const byte of bytes.subarray(from, Math.min(last, from + PIECE_BYTES))) {
      isIndent = byte === LINE_FEED || byte === RETURN || (isIndent && byte <= SPACE);
      if (!isIndent) bytes[length++] = byte;
    }
    yield;
  }
  bytes[length] = LINE_FEED;
  return bytes.subarray(0, length + 1);
}
