// The kind's methods that need the text's index, which is made once for all of them.

import type { Fields } from '../../../base/intake.ts';
import { beforeHeavyWork } from '../../../base/turns.ts';
import { runInSlices } from '../../../base/work.ts';
import type { PartAccess } from '../../../content/kind.ts';
import type { Grid } from '../../../data/table-source.ts';
import { usesOnly } from '../../uses-only.ts';
import { type CodeDocument, documentOf, indexText } from '../document/document.ts';
import type { CodePayload, CodeViewData } from '../types.ts';
import { gridOf } from './grid.ts';
import { answerPage, firstView } from './pages.ts';
import { readLines } from './read.ts';
import { summarizeText } from './summary.ts';

async function open(payload: CodePayload, part: PartAccess): Promise<CodeDocument> {
  return documentOf(payload, await part.once('index', () => runInSlices(indexText(payload))));
}

export async function summarize(payload: CodePayload, room: number, part: PartAccess): Promise<string> {
  return runInSlices(summarizeText(payload, await open(payload, part), room));
}

export async function grid(payload: CodePayload, part: PartAccess): Promise<Grid> {
  return gridOf(await open(payload, part));
}

/** Nothing if the request is a question about rows. */
export async function read(
  payload: CodePayload,
  request: Fields,
  part: PartAccess,
  signal: AbortSignal | undefined,
): Promise<string | undefined> {
  if (!usesOnly(request, ['search', 'offset', 'limit', 'locale'])) return undefined;
  if (request.search) await beforeHeavyWork(signal);
  return runInSlices(readLines(await open(payload, part), request), signal);
}

export async function view(payload: CodePayload, room: number, part: PartAccess): Promise<CodeViewData> {
  return runInSlices(firstView(payload, await open(payload, part), room));
}

export async function page(
  payload: CodePayload,
  query: Fields,
  part: PartAccess,
  signal: AbortSignal | undefined,
): Promise<unknown> {
  if (query.search) await beforeHeavyWork(signal);
  return runInSlices(answerPage(await open(payload, part), query), signal);
}
