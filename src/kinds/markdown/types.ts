export interface MarkdownPayload {
  text: string;
}

export type MarkdownViewData = MarkdownPayload;
