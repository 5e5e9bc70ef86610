// Keeps passwords out of what the model is told of a call.

import type { Json } from '../base/json.ts';
import { literalPattern, wellFormed } from '../base/text.ts';
import { withoutHandle } from '../protocol/result-text.ts';
import { HIDDEN } from '../protocol/view-protocol.ts';

/** An action's arguments have no schema to mark a secret, and a form's schema may not. */
const SECRET_NAME =
  /pass(word|wd|phrase|code)|secret|tokens?$|(api|private|access)[-_ ]?keys?$|^(pwd|pin|authorization|credentials?)$/i;
const NAMED_TEXT = /"([^"\\\n]{1,80})":\s*"((?:[^"\\\n]|\\.)+)"/g;
/** A shorter text also occurs by chance. */
const DISTINCT_LENGTH = 6;

export class Secrets {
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
    const pattern = this.#pattern();
    if (!pattern || `${text}\n${JSON.stringify(shown)}`.search(pattern) < 0) return named;
    return withoutHandle(named).replace(pattern, HIDDEN);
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
