import { fileURLToPath } from 'node:url';
import { RichContent } from 'mcp-vitrine';

export const fixture = (name) => fileURLToPath(new URL(`../fixtures/files/${name}`, import.meta.url));

export const readFixture = async (name, options) => (await RichContent.fromFile(fixture(name), options)).toDict();

export const readBytes = async (bytes, options) => (await RichContent.fromBytes(bytes, options)).toDict();
