// Reads the messages of an HTTP response, each as one line with the bytes that the server wrote. A parser of events from
// a library would decode a long answer into one string, and has no limit.
import { runInSlices, runNow, type Work } from '../../base/work.ts';
import { markNumbers } from '../exact-numbers.ts';
import { PIECE_BYTES } from '../json-cursor.ts';
import { MessageBytes } from '../lines.ts';
import { fieldsOf, fromLine, type Packet, packetOf, type Send } from '../message.ts';

const [LINE_FEED, RETURN, SPACE, OPEN_LIST] = [10, 13, 32, 91];
const DATA_FIELD = Buffer.from('data:');
const LINE_END = Buffer.of(LINE_FEED);
/** For a refusal's body, and for a line of an event that is not data. */
const SHORT_BYTES = 65_536;
const REFUSAL_MS = 2_000;

/** What a stream has said of how to open it again. */
export interface Position {
  lastEventId?: string | undefined;
  retryMs?: number;
}

export function typeOf(response: Response): string {
  return (response.headers.get('content-type') ?? '').replace(/;.*/, '').trim().toLowerCase();
}

export function isEventStream(response: Response): boolean {
  return typeOf(response) === 'text/event-stream';
}

/** Frees the connection of a response whose body is of no use. */
export function discard(response: Response): void {
  response.body?.cancel().catch(() => {});
}

/** As much of a refusal as comes in a moment. */
export async function startOfBody({ body }: Response): Promise<string> {
  let bytes = Buffer.of();
  const sink = new WritableStream<Uint8Array>({
    write(chunk, controller) {
      bytes = Buffer.concat([bytes, chunk]);
      if (bytes.length > SHORT_BYTES) controller.error();
    },
  });
  await body?.pipeTo(sink, { signal: AbortSignal.timeout(REFUSAL_MS) }).catch(() => {});
  return bytes.toString();
}

export async function readJsonBody({ body }: Response, receive: Send): Promise<void> {
  const bytes = new MessageBytes();
  for await (const chunk of body ?? []) bytes.add(asBuffer(chunk));
  for (const packet of await packetsOf(bytes)) receive(packet);
}

/** Resolves at the stream's end, and keeps `position` up to date. An event that is cut off counts for nothing. */
export async function readEvents({ body }: Response, position: Position, receive: Send): Promise<void> {
  const data = new MessageBytes();
  let fields = new Map<string, string>();
  /** The line so far, until it is known to be data. */
  let line: Buffer | undefined = Buffer.of();
  let followsReturn = false;

  async function endEvent(): Promise<void> {
    const packets = await packetsOf(data);
    if (fields.has('id')) position.lastEventId = fields.get('id') || undefined;
    if ((fields.get('event') || 'message') === 'message') for (const packet of packets) receive(packet);
    fields = new Map();
  }

  function readField(text: string): void {
    const [, name, value = ''] = /^(id|event|retry)(?:: ?(.*))?$/s.exec(text) ?? [];
    if (name === 'retry' && /^\d+$/.test(value)) position.retryMs = Number(value);
    else if (name) fields.set(name, value);
  }

  for await (const chunk of body ?? []) {
    for (const [piece, lineEnd] of cutAtLineEnds(asBuffer(chunk))) {
      const isSecondHalf = followsReturn && lineEnd === LINE_FEED && piece.length === 0;
      followsReturn = lineEnd === RETURN;
      if (isSecondHalf) continue;
      if (!line) data.add(piece);
      else if (line.length < SHORT_BYTES) line = withoutByteOrderMark(Buffer.concat([line, piece]));
      if (line?.subarray(0, DATA_FIELD.length).equals(DATA_FIELD)) {
        data.add(line.subarray(DATA_FIELD.length));
        line = undefined;
      }
      if (lineEnd === undefined) continue;
      if (line?.length === 0) await endEvent();
      else if (line) readField(line.toString());
      line = Buffer.of();
    }
  }
}

/** Takes the bytes. They give no packet unless they are a message or, as 2025-03-26 allows, a list of messages. */
async function packetsOf(bytes: MessageBytes): Promise<Packet[]> {
  bytes.add(LINE_END);
  const whole = withoutByteOrderMark(bytes.take());
  const spaced = whole.length > PIECE_BYTES ? await runInSlices(onOneLine(whole)) : runNow(onOneLine(whole));
  const line = spaced.subarray(spaced.findIndex((byte) => byte > SPACE));
  const packets = line[0] === OPEN_LIST ? packetsOfList(line) : [fromLine(line)];
  return packets.filter(({ message }) => 'method' in message || 'id' in message || 'error' in message);
}

function packetsOfList(line: Buffer): Packet[] {
  try {
    return (JSON.parse(markNumbers(line.toString())) as unknown[]).map((each) => packetOf(fieldsOf(each)));
  } catch {
    return [];
  }
}

function withoutByteOrderMark(bytes: Buffer): Buffer {
  return bytes.toString('utf8', 0, 3) === '\ufeff' ? bytes.subarray(3) : bytes;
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
