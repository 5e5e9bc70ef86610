// Serves a bundled worker in workerd, with no Node compatibility, and prints its address.
import { convertV4MiniflareOptions, Miniflare } from 'miniflare';

const [modulesRoot] = process.argv.slice(2);
const miniflare = new Miniflare(
  convertV4MiniflareOptions({
    host: '127.0.0.1',
    cf: false,
    modules: true,
    modulesRoot,
    scriptPath: `${modulesRoot}/worker.js`,
    compatibilityDate: '2026-01-01',
  }),
);
console.log(`${await miniflare.ready}mcp`);
