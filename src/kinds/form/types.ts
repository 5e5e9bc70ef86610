import type { JsonObject } from '../../rich-content/dict.ts';

export interface FormPayload {
  schema: JsonObject;
  title?: string;
  values?: JsonObject;
  submitTool?: string;
  submitLabel?: string;
}

export interface FormModel {
  payload: FormPayload;
  view: FormPayload;
}
