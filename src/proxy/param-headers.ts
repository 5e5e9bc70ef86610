// From 2026-07-28 a tool's schema may ask for arguments to be repeated in HTTP headers. A host leaves that out over stdio,
// and the SDK does it only in `callTool`, which also judges the result.
import { fieldsOf } from './message.ts';

/** The server refused a call, unrun, because its headers do not match its arguments. */
export const HEADER_MISMATCH = -32020;

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const PLAIN = /^(?!=\?base64\?.*\?=$)[!-~]([\t -~]*[!-~])?$/;

export function paramHeaders(inputSchema: unknown, args: unknown): Record<string, string> {
  return Object.fromEntries(mirrored(inputSchema, args));
}

function mirrored(schema: unknown, value: unknown): [name: string, value: string][] {
  const { 'x-mcp-header': name, properties } = fieldsOf(schema);
  if (typeof name === 'string' && HEADER_NAME.test(name) && value != null && typeof value !== 'object') {
    const text = String(value);
    return [[`Mcp-Param-${name}`, PLAIN.test(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`]];
  }
  return Object.entries(fieldsOf(properties)).flatMap(([key, inner]) => mirrored(inner, fieldsOf(value)[key]));
}
