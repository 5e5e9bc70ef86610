// Writes the pages that the source imports as generated modules. The unit tests need no more of the build.
import { buildPreview } from './build-preview.ts';
import { buildViewer } from './build-viewer.ts';

// The preview imports the viewer's hash, so the order matters.
await buildViewer();
await buildPreview();
