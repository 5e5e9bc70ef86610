// A display that nobody sees, for a browser with no headless mode.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { launch } from '../../support/processes.ts';
import { program } from './outside.ts';

const CHANNELS = 4;
/** Where the header of an XWD file has these, and the size of one entry of its colour map. */
const [HEADER_SIZE_AT, COLOR_COUNT_AT, COLOR_BYTES] = [0, 76, 12];

export async function startDisplay({ size: { width, height }, folder, onClose }) {
  const args = [
    '-displayfd',
    '1',
    '-nolisten',
    'tcp',
    '-nocursor',
    '-fbdir',
    folder,
    '-screen',
    '0',
    `${width}x${height}x24`,
  ];
  const { started, stop } = launch(program(['Xvfb'], 'xvfb'), args, /^\d+$/m);
  onClose(() => stop('SIGTERM'));
  return {
    name: `:${await started}`,
    /** The screen from the line `top` down. */
    async pixels(top) {
      const file = await readFile(join(folder, 'Xvfb_screen0'));
      const start = file.readUInt32BE(HEADER_SIZE_AT) + file.readUInt32BE(COLOR_COUNT_AT) * COLOR_BYTES;
      const data = file.subarray(start + top * width * CHANNELS);
      // The server keeps blue first, and no opacity.
      for (let at = 0; at < data.length; at += CHANNELS) {
        const blue = data[at];
        data[at] = data[at + 2];
        data[at + 2] = blue;
        data[at + 3] = 255;
      }
      return { data, width, height: height - top, channels: CHANNELS };
    },
  };
}
