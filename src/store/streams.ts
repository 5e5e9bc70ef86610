// Writes a stored value to a store's streams and reads it back, and makes a whole store out of streams alone.
import { framesOf, itemsIn } from './byte-layout.ts';
import { ByteReader, bytesOfFrames, FIRST_LINE, FrameReader, startsFrames } from './frames.ts';
import { parseJsonBytes } from './older-formats.ts';
import type { ResultStore, ResultStreams, StoredResult } from './store.ts';
import { asJson } from './stored-value.ts';

type Streams = Omit<ResultStreams, 'insteadOf'>;

/** The owner and the expiry come first, as JSON, so that a store which must make room can find them in its start. */
export function writeValue(streams: Streams, handle: string, value: StoredResult): Promise<void> {
  const { owner, expiresAt } = value;
  if (typeof expiresAt !== 'number')
    throw new TypeError('A stored value needs its expiresAt, so a wrapper must pass that on.');
  return streams.write(handle, bytesOfFrames(framesOf([{ owner, expiresAt }, value])), expiresAt);
}

/** Its tables come back packed, and its files as bytes. */
export async function readValue(streams: Streams, handle: string): Promise<StoredResult | undefined> {
  const stream = await streams.read(handle);
  if (!stream) return undefined;
  const bytes = new ByteReader(stream);
  const value = await valueIn(bytes).finally(() => bytes.close());
  return value.expiresAt <= Date.now() ? undefined : value;
}

async function valueIn(bytes: ByteReader): Promise<StoredResult> {
  const start = await bytes.take(FIRST_LINE.length);
  if (!startsFrames(start)) return parseJsonBytes(start, bytes);
  const [, value] = await itemsIn(new FrameReader(bytes));
  return value as StoredResult;
}

/** It has no `replace`, which a wrapper that overrides `put` and `get` would inherit, and so be bypassed by. */
export function storeOfStreams(streams: Streams): ResultStore {
  const methods = {
    put: async (handle: string, value: StoredResult) => writeValue(streams, handle, value),
    async get(handle: string) {
      const value = await readValue(streams, handle);
      return value && asJson(value);
    },
  };
  return { ...methods, streams: { ...streams, insteadOf: methods } };
}
