import type { Grid } from '../model.ts';

export interface TablePayload extends Grid {
  title?: string;
}

export interface TableModel {
  payload: TablePayload;
  view: TablePayload;
}
