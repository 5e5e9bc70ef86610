export interface MarkdownPayload {
  text: string;
}

export interface MarkdownModel {
  payload: MarkdownPayload;
  view: MarkdownPayload;
}
