// Calls that the person makes through the view, which the model would otherwise never hear of.
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Json, JsonObject } from '../base/json.ts';
import { clip, count, messageOf, oneLine, wellFormed } from '../base/text.ts';
import { tellModel } from './model-context.ts';
import { callTool } from './requests.ts';
import { briefOf, textOf } from './result-text.ts';

const MAX_TOLD = 5;
const HIDDEN = '(hidden)';
/** An action's arguments have no schema to mark a secret, and a form's schema may not. */
const SECRET_NAME = /pass(word|wd|phrase|code)|secret|token$|(api|private|access)[-_ ]?key$|^(pwd|pin)$/i;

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

const latest: object[] = [];
const earlier = {};
let untold = 0;

/** Calls the tool, and tells the model what was asked and what came of it. A result with `isError` resolves. */
export async function runForPerson({ did, tool, args, shownArgs = args, secrets = [] }: Run): Promise<CallToolResult> {
  const hidden = [...secrets];
  const given = JSON.stringify(shownArgs, (name, value: Json) => {
    if (typeof value !== 'string' || value === '' || !SECRET_NAME.test(name)) return value;
    hidden.push(value);
    return HIDDEN;
  });
  const topic = newTopic();
  const tell = (outcome: string, text?: string): void => {
    const brief = text === undefined ? undefined : briefOf(text, (words) => without(hidden, words));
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
    tell(result.isError ? 'It failed:' : 'It answered:', textOf(result));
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

/** A secret may come back as it was, or escaped inside JSON or an address. */
function without(secrets: string[], text: string): string {
  const forms = secrets.flatMap((each) => [
    each,
    JSON.stringify(each).slice(1, -1),
    encodeURIComponent(wellFormed(each)),
  ]);
  const longestFirst = [...new Set(forms)].filter(Boolean).sort((one, other) => other.length - one.length);
  const pattern = longestFirst.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
  return pattern ? text.replace(new RegExp(pattern, 'g'), HIDDEN) : text;
}
