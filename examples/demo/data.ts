// From the vega-datasets package. Weather: NOAA. Penguins: Kristen Gorman and Palmer Station Antarctica LTER (CC0).
// Flights: U.S. Bureau of Transportation Statistics.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { csvParse } from 'd3-dsv';

export interface Day {
  date: string;
  precipitation: number;
  high: number;
  low: number;
  wind: number;
  weather: string;
}

export interface Penguin {
  Species: string;
  Island: string;
  'Beak Length (mm)': number | null;
  'Beak Depth (mm)': number | null;
  'Flipper Length (mm)': number | null;
  'Body Mass (g)': number | null;
  Sex: string | null;
}

export interface Flight {
  delay: number;
  distance: number;
  /** Hours since midnight. */
  time: number;
}

export function pathOf(name: string): string {
  return join(dirname(createRequire(import.meta.url).resolve('vega-datasets')), '../data', name);
}

function read(name: string): string {
  return readFileSync(pathOf(name), 'utf8');
}

export const days: Day[] = csvParse(read('seattle-weather.csv'), (row) => ({
  date: String(row.date),
  precipitation: Number(row.precipitation),
  high: Number(row.temp_max),
  low: Number(row.temp_min),
  wind: Number(row.wind),
  weather: String(row.weather),
}));

export const penguins: Penguin[] = JSON.parse(read('penguins.json'));

export function readFlights(): Flight[] {
  return JSON.parse(read('flights-200k.json'));
}
