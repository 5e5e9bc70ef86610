export { callTool, type ToolAnswer } from './call-tool.ts';
export type { TestOptions } from './client.ts';
export { type ResourceAnswer, readResource } from './read-resource.ts';
