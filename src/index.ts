export { uriTemplate } from './template/uri-template.ts';
