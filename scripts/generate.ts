// Writes the generated modules that the source imports.
import { buildViewer } from './build-viewer.ts';

console.error(`Viewer: ${(await buildViewer()).bytes} bytes`);
