import { fieldsOf } from './message.ts';

const PLAIN = /^(?!=\?base64\?.*\?=$)[!-~]([\t -~]*[!-~])?$/;

/**
 * From 2026-07-28 a schema may ask for arguments to be repeated in HTTP headers. A host leaves that out over stdio, and
 * the SDK does it only inside its client.
 */
export function paramHeaders(schema: unknown, value: unknown): [name: string, value: string][] {
  const { 'x-mcp-header': name, properties } = fieldsOf(schema);
  if (typeof name === 'string' && value != null && typeof value !== 'object') {
    const text = String(value);
    return [[`Mcp-Param-${name}`, PLAIN.test(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`]];
  }
  return Object.entries(fieldsOf(properties)).flatMap(([key, inner]) => paramHeaders(inner, fieldsOf(value)[key]));
}
