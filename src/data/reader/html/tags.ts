// Cuts HTML or XML into tags and texts. htmlparser2's `Parser` would nest each row in the last, if a cell left a tag open.
import { decodeHTML } from 'entities/decode';
import { Tokenizer } from 'htmlparser2';

export type Attributes = Partial<Record<string, string>>;

/**
 * In XML, entities are decoded and an empty element is closed. In HTML, names are in lower case, and entities are left
 * to `decodeHtml`, which in the viewer is the browser's.
 */
export interface TagHandler {
  open(name: string, attributes: Attributes): void;
  close(name: string): void;
  text(text: string): void;
}

export interface TagReader {
  write(piece: string): void;
  end(): void;
}

const NO_ATTRIBUTES: Attributes = Object.freeze({});

export function decodeHtml(text: string): string {
  return text.includes('&') ? decodeHTML(text) : text;
}

export function tagReader(language: 'html' | 'xml', handler: TagHandler): TagReader {
  const isXml = language === 'xml';
  /** The pieces that are not used up yet. The tokenizer counts from the start of the first that it ever got. */
  const pieces: string[] = [];
  let offset = 0;
  const cut = (start: number, end: number): string => {
    while (pieces.length > 1 && start >= offset + (pieces[0] as string).length)
      offset += (pieces.shift() as string).length;
    const first = pieces[0] as string;
    return (end <= offset + first.length ? first : pieces.join('')).slice(start - offset, end - offset);
  };
  const nameAt = (start: number, end: number): string => (isXml ? cut(start, end) : cut(start, end).toLowerCase());
  let [name, key, value, attributes] = ['', '', '', NO_ATTRIBUTES];
  const ignore = (): void => {};
  const tokenizer = new Tokenizer(
    { xmlMode: isXml, decodeEntities: isXml },
    {
      onopentagname(start, end) {
        name = nameAt(start, end);
        attributes = NO_ATTRIBUTES;
      },
      onattribname(start, end) {
        key = nameAt(start, end);
        value = '';
      },
      onattribdata(start, end) {
        value += cut(start, end);
      },
      onattribentity(code) {
        value += String.fromCodePoint(code);
      },
      onattribend() {
        if (attributes === NO_ATTRIBUTES) attributes = {};
        attributes[key] = value;
      },
      onopentagend: () => handler.open(name, attributes),
      onselfclosingtag() {
        handler.open(name, attributes);
        if (isXml) handler.close(name);
      },
      onclosetag: (start, end) => handler.close(nameAt(start, end)),
      ontext: (start, end) => handler.text(cut(start, end)),
      ontextentity: (code) => handler.text(String.fromCodePoint(code)),
      oncdata: (start, end, markLength) => handler.text(cut(start, end - markLength)),
      oncomment(start, end) {
        // To HTML, `<?php … ?>` is a comment. It is given as a tag named `?`.
        if (!isXml && /^\?(?!xml)/.test(cut(start, Math.min(end, start + 4)))) handler.open('?', NO_ATTRIBUTES);
      },
      onprocessinginstruction: ignore,
      ondeclaration: ignore,
      onend: ignore,
    },
  );
  return {
    write(piece) {
      pieces.push(piece);
      tokenizer.write(piece);
    },
    end: () => tokenizer.end(),
  };
}
