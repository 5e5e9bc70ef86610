import type { JsonObject } from '../../base/json.ts';

export interface FormPayload {
  schema: JsonObject;
  title?: string;
  values?: JsonObject;
  submitTool?: string;
  submitLabel?: string;
  /** Set by the proxy on a form that a stranger may have written, which is then only shown. */
  cannotSubmit?: true;
}

export type FormViewData = FormPayload;
