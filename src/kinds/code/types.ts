export interface CodePayload {
  text: string;
  language?: string;
  title?: string;
}

export interface CodeViewData {
  text: string;
}
