import type { Json } from '../../base/json.ts';

export interface JsonPayload {
  value: Json;
  title?: string;
}

export interface JsonViewData {
  text: string;
}
