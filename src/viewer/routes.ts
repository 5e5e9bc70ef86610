// The two ways from the view to the server, which are a tool call and a resource read.
import { messageOf } from '../base/text.ts';
import { textOf } from '../protocol/result-text.ts';
import {
  decodeSlice,
  NO_ROUTE,
  RESULT_GONE,
  type Slice,
  VIEW_TOOL,
  type ViewRequest,
  viewUri,
} from '../protocol/view-protocol.ts';
import { sleep } from '../ui/async.ts';
import { app } from '../ui/host.ts';
import { callServerTool, isTimeout } from '../ui/requests.ts';

/** How long the first route has to itself before the other is tried too. */
const HEAD_START_MS = 2_500;
const FIRST_TIMEOUT_MS = 10_000;
const PROVEN_TIMEOUT_MS = 45_000;

type Route = (request: ViewRequest, timeout: number, signal?: AbortSignal) => Promise<string>;

const byTool: Route = async (request, timeout, signal) =>
  textOf(await callServerTool({ name: VIEW_TOOL, arguments: { ...request } }, timeout, signal));

const byResource: Route = async (request, timeout, signal) => {
  const [first] = (await app.readServerResource({ uri: viewUri(request) }, { timeout, signal })).contents;
  return first && 'text' in first ? first.text : '';
};

let proven: Route | undefined;

/**
 * Gets one slice from the server. Hosts pass on calls, reads, both or neither, and what they declare is not to be
 * trusted, so both are tried until one has worked.
 */
export async function fetchSlice(request: ViewRequest, signal?: AbortSignal): Promise<Slice> {
  const reply = await (proven ? proven(request, PROVEN_TIMEOUT_MS, signal).catch(unanswered) : findRoute(request));
  const slice = decodeSlice(reply);
  if (!slice) throw new Error(reply);
  return slice;
}

async function findRoute(request: ViewRequest): Promise<string> {
  const { serverTools, serverResources } = app.getHostCapabilities() ?? {};
  const [likely, other] = serverResources && !serverTools ? [byResource, byTool] : [byTool, byResource];
  let refusal: string | undefined;
  const attempt = async (route: Route): Promise<string> => {
    const reply = await route(request, FIRST_TIMEOUT_MS);
    if (decodeSlice(reply) || reply === RESULT_GONE) {
      proven ??= route;
      return reply;
    }
    refusal ||= reply;
    throw new Error(reply);
  };
  const first = attempt(likely);
  const headStart = sleep(HEAD_START_MS);
  const second = Promise.race([first.catch(() => undefined), headStart]).then(() =>
    proven === likely ? first : attempt(other),
  );
  return Promise.any([first, second]).catch(({ errors }: AggregateError) => refusal || unanswered(errors[0]));
}

function unanswered(error: unknown): never {
  if (isTimeout(error)) throw new Error('The host did not answer the request for this data.');
  throw new Error(proven ? `The data could not be fetched: ${messageOf(error)}` : NO_ROUTE);
}
