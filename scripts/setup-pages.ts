// Writes the pages and the script that the source imports as generated modules. The unit tests need no more of the build.
import { buildPreview } from './build-preview.ts';
import { buildSqlChild } from './build-sql-child.ts';
import { buildViewer } from './build-viewer.ts';

// The preview imports the viewer's hash, so the order matters.
await buildViewer();
await buildPreview();
await buildSqlChild();
