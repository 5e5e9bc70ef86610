// Calls that the person makes through the view. The model would otherwise never hear of them, so it is told of each,
// with passwords left out.
import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Json, JsonObject } from '../base/json.ts';
import { clip, count, literalPattern, messageOf, oneLine, wellFormed } from '../base/text.ts';
import { briefOf, textOf, withoutHandle } from '../protocol/result-text.ts';
import { HIDDEN } from '../protocol/view-protocol.ts';
import { tellModel } from './model-context.ts';
import { callTool, toolNames } from './requests.ts';

const MAX_TOLD = 5;
/** An action's arguments have no schema to mark a secret, and a form's schema may not. */
const SECRET_NAME =
  /pass(word|wd|phrase|code)|secret|tokens?$|(api|private|access)[-_ ]?keys?$|^(pwd|pin|authorization|credentials?)$/i;
const NAMED_TEXT = /"([^"\\\n]{1,80})":\s*"((?:[^"\\\n]|\\.)+)"/g;
/** A shorter text also occurs by chance. */
const DISTINCT_LENGTH = 6;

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
      const lead = `The person ${clip(did, room / 4)}, which called ${oneLine(toolNames.forModel(tool), 128)} with `;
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

/** Whether the result of a call repeats a secret from its arguments, so that the model must not get its handle. */
export function repeatsSecret(args: JsonObject, result: CallToolResult): boolean {
  const hiding = new Secrets([]);
  hiding.inArguments(args);
  return hiding.areIn(textOf(result), result._meta);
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

class Secrets {
  readonly #known: string[];

  constructor(known: string[]) {
    this.#known = [...known];
  }

  /** As JSON, without the texts under a key whose name suggests a secret. Those are then hidden in results too. */
  inArguments(args: Json): string {
    const hide = (_: string, inner: Json): Json => {
      if (typeof inner !== 'string' || inner === '') return inner;
      if (inner.length >= DISTINCT_LENGTH && inner !== HIDDEN) this.#known.push(inner);
      return HIDDEN;
    };
    return JSON.stringify(args, (name, value: Json) =>
      SECRET_NAME.test(name) && value !== undefined ? JSON.parse(JSON.stringify(value, hide)) : value,
    );
  }

  /** The handle of a result that has a secret is left out too, since the model could read it there. */
  inResult(text: string, shown?: unknown): string {
    const named = text.replace(NAMED_TEXT, (all, name) => (SECRET_NAME.test(name) ? `"${name}":"${HIDDEN}"` : all));
    return this.areIn(text, shown) ? withoutHandle(named).replace(this.#pattern() as RegExp, HIDDEN) : named;
  }

  areIn(text: string, shown: unknown): boolean {
    const pattern = this.#pattern();
    return pattern !== undefined && `${text}\n${JSON.stringify(shown)}`.search(pattern) >= 0;
  }

  /** A secret may come back trimmed, in another case, or escaped inside JSON or an address. */
  #pattern(): RegExp | undefined {
    const forms = this.#known
      .flatMap((each) => [each, each.trim()])
      .flatMap((each) => [each, JSON.stringify(each).slice(1, -1), encodeURIComponent(wellFormed(each))]);
    const patterns = [...new Set(forms)]
      .filter(Boolean)
      .sort((one, other) => other.length - one.length)
      .map((form) => {
        const literal = literalPattern(form);
        return form.length < DISTINCT_LENGTH ? `(?<![a-z\\d])${literal}(?![a-z\\d])` : literal;
      });
    return patterns.length > 0 ? new RegExp(patterns.join('|'), 'gi') : undefined;
  }
}
