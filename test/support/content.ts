// Asks content directly, without a server.
import { parsedContents } from '../../src/content/parse.ts';
import { ContentPart } from '../../src/content/parts.ts';
import { builtInKinds } from '../../src/rich-content/built-in-kinds.ts';

export const rootOf = (rich) => new ContentPart(builtInKinds, parsedContents.get(rich).content);
export const summarize = (rich, room) => rootOf(rich).summarize(room);
