import { type Pieces, parseResultText, resultText } from './result-text.ts';
import { offerPackedAccess, type PackedResult, type ResultStore, type StoredResult } from './store.ts';

/** Somewhere to keep one text for each handle. A text has its owner and its expiry near its start. */
export interface TextKeeper {
  write(handle: string, pieces: Iterable<string>, expiresAt: number): Promise<void>;
  /** Nothing for an unknown handle. */
  read(handle: string): Promise<Pieces | undefined>;
  has(handle: string): Promise<boolean>;
}

/** A store that keeps results as JSON text. A Vitrine's tables go in and out of it without being unpacked. */
export function textStore(texts: TextKeeper): ResultStore {
  const getWith =
    <Result extends PackedResult>(parse: (pieces: Pieces) => Promise<Result>) =>
    async (handle: string): Promise<Result | undefined> => {
      const pieces = await texts.read(handle);
      const result = pieces && (await parse(pieces));
      return result && result.expiresAt <= Date.now() ? undefined : result;
    };
  const store: ResultStore = {
    put: async (handle, { owner, expiresAt, ...rest }) =>
      texts.write(handle, [JSON.stringify({ owner, expiresAt, ...rest })], expiresAt),
    get: getWith(parseWhole),
  };
  offerPackedAccess(store, {
    put: (handle, result) => texts.write(handle, resultText(result), result.expiresAt),
    get: getWith(parseResultText),
    has: texts.has,
  });
  return store;
}

async function parseWhole(pieces: Pieces): Promise<StoredResult> {
  let text = '';
  for await (const piece of pieces) text += piece;
  return JSON.parse(text);
}
