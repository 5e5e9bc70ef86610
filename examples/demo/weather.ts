import { attachRichContent, json, NotFoundError, RichContent, skillSuccess, type Vitrine } from 'mcp-vitrine';
import { z } from 'zod';
import { type Day, days } from './data.ts';

const MEASURES: { label: string; unit: string; of(year: Day[]): number }[] = [
  { label: 'Warmest day', unit: '°C', of: (year) => Math.max(...year.map((day) => day.high)) },
  { label: 'Coldest night', unit: '°C', of: (year) => Math.min(...year.map((day) => day.low)) },
  {
    label: 'Precipitation',
    unit: 'mm',
    of: (year) => Math.round(year.reduce((sum, day) => sum + day.precipitation, 0)),
  },
  { label: 'Wet days', unit: 'days', of: (year) => year.filter((day) => day.precipitation > 0).length },
];

function daysOf(year: number): Day[] {
  return days.filter((day) => day.date.startsWith(String(year)));
}

function headlines(year: number): RichContent {
  const [now, before] = [daysOf(year), daysOf(year - 1)];
  const months = Array.from({ length: 12 }, (_, month) =>
    now.filter((day) => Number(day.date.slice(5, 7)) === month + 1),
  );
  return RichContent.metrics(
    MEASURES.map(({ label, unit, of }) => ({
      label,
      unit,
      value: of(now),
      delta: before.length > 0 ? Math.round((of(now) - of(before)) * 10) / 10 : undefined,
      deltaLabel: `vs ${year - 1}`,
      trend: months.map(of),
    })),
  );
}

function temperatures(year: Day[]): RichContent {
  return RichContent.chart({
    title: 'Daily high',
    height: 180,
    data: { values: year },
    mark: { type: 'circle', tooltip: true },
    encoding: {
      x: { field: 'date', type: 'temporal', title: null, scale: { type: 'utc' } },
      y: { field: 'high', type: 'quantitative', title: '°C' },
      color: { field: 'weather', type: 'nominal', title: null },
    },
  });
}

export function addWeather(vitrine: Vitrine): void {
  vitrine.registerTool(
    'seattle_weather',
    {
      description: 'A year of Seattle weather: headline figures, daily highs and every day in a table',
      inputSchema: z.object({ year: z.int().min(2012).max(2015).default(2015) }),
      annotations: { readOnlyHint: true },
    },
    ({ year }) => {
      const chosen = daysOf(year);
      const table = RichContent.table(
        ['Date', 'Weather', 'High (°C)', 'Low (°C)', 'Rain (mm)', 'Wind (m/s)'],
        chosen.map((day) => [day.date, day.weather, day.high, day.low, day.precipitation, day.wind]),
      );
      const dashboard = RichContent.dashboard([headlines(year), temperatures(chosen), table], { columns: 1 });
      return attachRichContent(skillSuccess(`Seattle weather in ${year}`, { source: 'NOAA' }), dashboard);
    },
  );

  vitrine
    .template('weather://seattle/{date}', 'seattle-day', 'One day of weather, 2012 to 2015', ({ vars }) => {
      const day = days.find(({ date }) => date === vars.get('date'));
      if (!day) throw new NotFoundError();
      return json(day);
    })
    .withComplete('date', (typed) => days.map(({ date }) => date).filter((date) => date.startsWith(typed)))
    .add();
}
