import type { Kind } from '../kind.ts';

export const chart: Kind<'chart'> = {
  parse: (fields, intake) => ({ spec: intake.required(fields, 'spec', intake.jsonObject) }),
  summarize: ({ spec }) => `Chart: ${JSON.stringify(spec)}`,
  grid: ({ spec }) => ({ headers: ['key', 'value'], rows: Object.entries(spec) }),
  view: ({ spec }) => ({ spec }),
};
