// The types of Markdown, as the server holds it and as the view gets it.

export interface MarkdownPayload {
  text: string;
}

export type MarkdownViewData = MarkdownPayload;
