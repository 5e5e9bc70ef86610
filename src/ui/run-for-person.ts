// Calls that the person makes through the view, which the model would otherwise never hear of.
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { JsonObject } from '../base/json.ts';
import { clip, count, messageOf, oneLine } from '../base/text.ts';
import { briefOf, textOf } from '../protocol/result-text.ts';
import { tellModel } from './model-context.ts';
import { callTool } from './requests.ts';
import { Secrets } from './secrets.ts';

const MAX_TOLD = 5;

export interface Run {
  /** Follows "The person", as `submitted the form "Sign up"` does. */
  did: string;
  tool: string;
  args: JsonObject;
  /** The arguments without the secrets that the caller knows of. */
  shownArgs?: JsonObject;
  /** Those secrets, which the result may repeat. */
  secrets?: string[];
}

/** The topics of the calls that are told one by one. */
const latest: object[] = [];
/** The topic of the note that counts all older calls. */
const earlier = {};
let untold = 0;

/** Calls the tool, and tells the model what was asked and what came of it. A result with `isError` resolves. */
export async function runForPerson({ did, tool, args, shownArgs = args, secrets = [] }: Run): Promise<CallToolResult> {
  const hiding = new Secrets(secrets);
  const given = hiding.inArguments(shownArgs);
  const topic = newTopic();
  const tell = (outcome: string, text?: string, scene?: unknown): void => {
    const brief = text === undefined ? undefined : briefOf(hiding.inResult(text, scene));
    if (!latest.includes(topic)) return;
    tellModel('runs', topic, (room) => {
      const lead = `The person ${clip(did, room / 4)}, which called ${oneLine(tool, 128)} with `;
      const roomForArgs = Math.max(room / 6, room - lead.length - outcome.length - (brief?.(room / 2).length ?? 0) - 3);
      const first = `${lead}${clip(given, Math.floor(roomForArgs))}. ${outcome}`;
      return brief ? `${first}\n${brief(room - first.length - 1)}` : first;
    });
  };

  tell('It has not answered yet.');
  try {
    const result = await callTool(tool, args);
    tell(result.isError ? 'It failed:' : 'It answered:', textOf(result), result._meta);
    return result;
  } catch (error) {
    tell('No answer came:', messageOf(error));
    throw error;
  }
}

function newTopic(): object {
  const topic = {};
  if (latest.push(topic) > MAX_TOLD) {
    tellModel('runs', latest.shift() as object, undefined);
    untold++;
    tellModel('runs', earlier, () => `Not listed: ${count(untold, 'earlier call')} by the person.`);
  }
  return topic;
}
