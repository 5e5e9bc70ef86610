import { buildRelease, hasRelease } from './release.ts';

if (hasRelease()) buildRelease();
else
  console.error('This clone lacks the last release, so the tests that run it are skipped. Run git fetch --unshallow.');
