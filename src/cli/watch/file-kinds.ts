// Tells by a name what a file is to a server.
import { basename } from 'node:path';

const CODE = /\.([cm]?[jt]s|[jt]sx|vue|svelte|py|rb|php|go|rs|java|kt|cs|swift|exs?|lua|sh)$|^\.env(\.[\w-]+)*$/;
/** JSON is not among them, since servers keep their state in it. It counts where it is imported. */
const INPUT = /\.(html|css|sql|graphql|toml|ya?ml|[ct]sv|parquet|xlsx)$/i;
const EDITORS_OWN = /^[.#]|~$|^\d{4}$|\.(sw[a-p]|tmp|temp|bak|orig|crswap)$|___jb_\w+___$|\.tmp[.\d]/;
const OUTPUT = /\.(log(\.\d+)?|out|pid|lock|sock|pyc|tsbuildinfo|vitrine\.json|wal|(db|sqlite3?|duckdb)(-\w+)?)$/;
const OTHERS_FOLDERS = /^\.|^(node_modules|__pycache__|venv|site-packages|vendor|target|coverage)$/;

export function isCode(path: string): boolean {
  const name = basename(path);
  return CODE.test(name) && (name.startsWith('.env') ? !/\.(sw[a-p]|tmp)$/.test(name) : !EDITORS_OWN.test(name));
}

/** In a folder that the person named, any file that a server might read. Elsewhere only code, settings, pages and tables. */
export function isWorthWatching(path: string, isInNamedFolder: boolean): boolean {
  const name = basename(path);
  if (isCode(name)) return true;
  return !EDITORS_OWN.test(name) && (isInNamedFolder ? !OUTPUT.test(name) : INPUT.test(name));
}

export function isOthersFolder(path: string): boolean {
  return OTHERS_FOLDERS.test(basename(path));
}
