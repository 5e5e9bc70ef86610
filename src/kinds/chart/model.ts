import type { JsonObject } from '../model.ts';

export interface ChartPayload {
  spec: JsonObject;
}

export interface ChartModel {
  payload: ChartPayload;
  view: ChartPayload;
}
