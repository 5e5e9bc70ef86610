// All that the reader takes from htmlparser2 and entities. `auto` cannot wait for an `import()`, so the build has the
// first call start them (scripts/lazy-markup.ts), and a server that reads no markup starts sooner.
import { decodeHTML } from 'entities/decode';
import { Tokenizer } from 'htmlparser2';

export function markupLibrary(): { decodeHTML(text: string): string; Tokenizer: typeof Tokenizer } {
  return { decodeHTML, Tokenizer };
}
