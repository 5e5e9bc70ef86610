// A tool may hand on a stranger's text, as one that reads a file or a web page does. Such text can be written as a skill
// result. It is then drawn like any other, but it may neither act nor speak in our name.
import { oneLine } from '../base/text.ts';
import type { AnyContent } from '../content/kind.ts';
import type { FormPayload } from '../kinds/form/types.ts';
import { quoteOwnLines } from '../protocol/result-text.ts';
import { partsIn } from '../rich-content/built-in-kinds.ts';
import type { Skill } from '../skills/read-skill.ts';

/** The skill's rich content is changed in place, so it must have been parsed for this result alone. */
export function asUntrusted(skill: Skill, tool: string): Skill {
  const { message, error, prompt, facts, rich } = skill;
  const disarmed = rich ? partsIn(rich.content).filter(([, part]) => disarm(part)) : [];
  const note = `Its buttons and refresh are left out, since the proxy's --trust does not name ${oneLine(tool, 128)}.`;
  const said = [message && quoteOwnLines(message), disarmed.length > 0 && note].filter(Boolean);
  return {
    ...skill,
    message: said.join('\n'),
    error: error && quoteOwnLines(error),
    prompt: undefined,
    facts: prompt ? { ...facts, [Object.hasOwn(facts, 'prompt') ? 'prompt (top level)' : 'prompt']: prompt } : facts,
  };
}

/** Takes away all that calls a tool or writes to the chat, and says whether there was any. */
function disarm(part: AnyContent): boolean {
  const couldAct = Boolean(part.actions?.length || part.refresh);
  delete part.actions;
  delete part.refresh;
  if (part.kind !== 'form') return couldAct;
  const form = part as AnyContent & FormPayload;
  delete form.submitTool;
  form.cannotSubmit = true;
  return true;
}
