import { RichContent } from 'mcp-vitrine';
import { type Example, textExamples } from '../example.ts';

export const examples: Example[] = textExamples((text) => RichContent.code(text));
