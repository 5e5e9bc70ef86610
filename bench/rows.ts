export const HEADERS: string[] = ['Id', 'File', 'Layer', 'Seconds', 'Finished', 'Done'];

const LAYERS = ['Characters', 'Set', 'Smoke', 'Sky', 'Crowd'];

/** The same rows every time, in no order but by id. They go through JSON, as rows from a database or a file do. */
export function makeRows(length: number): (string | number | boolean)[][] {
  let seed = 1;
  const random = (below: number): number => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  const row = (_: unknown, id: number): unknown[] => [
    id,
    `shot${random(500)}/frame${random(100_000)}.exr`,
    LAYERS[random(LAYERS.length)],
    random(1_000_000) / 1000,
    new Date(1.7e12 + random(1e8) * 1000).toISOString(),
    random(4) > 0,
  ];
  return JSON.parse(JSON.stringify(Array.from({ length }, row)));
}
