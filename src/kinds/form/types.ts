import type { JsonObject } from '../../base/json.ts';

export interface FormPayload {
  schema: JsonObject;
  title?: string;
  values?: JsonObject;
  submitTool?: string;
  submitLabel?: string;
}

export type FormViewData = FormPayload;
