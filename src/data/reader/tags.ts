// Cuts HTML into tags and texts. htmlparser2's `Parser` would nest each row in the last, if a cell left a tag open.
import { Tokenizer } from 'htmlparser2';

export type Attributes = Partial<Record<string, string>>;

/** Names are in lower case. Entities are left as they are, so that the viewer can have the browser decode them. */
export interface TagHandler {
  open(name: string, attributes: Attributes): void;
  close(name: string): void;
  text(text: string): void;
}

/** The caller writes `html` to it, a piece at a time. */
export function tagsOf(html: string, handler: TagHandler): Tokenizer {
  const nameAt = (start: number, end: number): string => html.slice(start, end).toLowerCase();
  let [name, key] = ['', ''];
  let attributes: Attributes = {};
  const open = (): void => handler.open(name, attributes);
  const ignore = (): void => {};
  return new Tokenizer(
    { decodeEntities: false },
    {
      onopentagname(start, end) {
        name = nameAt(start, end);
        attributes = {};
      },
      onattribname(start, end) {
        key = nameAt(start, end);
        attributes[key] = '';
      },
      onattribdata(start, end) {
        attributes[key] += html.slice(start, end);
      },
      onopentagend: open,
      onselfclosingtag: open,
      onclosetag: (start, end) => handler.close(nameAt(start, end)),
      ontext: (start, end) => handler.text(html.slice(start, end)),
      oncdata: (start, end, markLength) => handler.text(html.slice(start, end - markLength)),
      // To HTML, `<?php … ?>` is a comment.
      oncomment: (start) => html[start] === '?' && !html.startsWith('?xml', start) && handler.open('?', {}),
      onprocessinginstruction: ignore,
      ondeclaration: ignore,
      onattribend: ignore,
      onattribentity: ignore,
      ontextentity: ignore,
      onend: ignore,
    },
  );
}
