import { Lexer, type MarkedToken } from 'marked';

/** Tokens only. The view builds elements from them, so no HTML is ever parsed. */
export function lex(text: string): MarkedToken[] {
  return Lexer.lex(text, { gfm: true }) as MarkedToken[];
}
