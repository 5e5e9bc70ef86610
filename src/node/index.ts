// The entry mcp-vitrine/node: all that needs a file system.
export { type DirectoryOptions, directory } from './directory.ts';
export { type DiskStoreOptions, diskStore } from './disk-store.ts';
export { file } from './file.ts';
