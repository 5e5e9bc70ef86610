// Cuts Markdown into tokens. The view draws those itself, so no HTML is ever made from the text.
import { Lexer, type MarkedToken } from 'marked';

/** Tokens only. The view builds elements from them, so no HTML is ever parsed. */
export function lex(text: string): MarkedToken[] {
  return Lexer.lex(text, { gfm: true }) as MarkedToken[];
}
