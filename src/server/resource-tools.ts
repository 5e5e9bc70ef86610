// Tools that stand in for resource requests, for clients whose models cannot make them.
import { type Fields, isRecord } from '../base/intake.ts';
import { lazy } from '../base/kept.ts';
import { challengeFor } from '../resources/access.ts';
import type { ResourceService } from '../resources/service.ts';
import { forModel } from './model-arguments.ts';
import { READ_ONLY, type Tool } from './tool.ts';

// Loaded at the first call, so that a server starts without it.
const answers = lazy(() => import('./resource-answers.ts'));

export function resourceTools(resources: ResourceService): Tool[] {
  const list: Tool = {
    name: 'vitrine_list_resources',
    config: {
      title: 'List resources',
      description: "Lists this server's resources, or its URI templates, a page at a time.",
      inputSchema: forModel(
        {
          templates: { type: 'boolean', description: 'List URI templates instead' },
          cursor: { type: 'string', description: 'From the page before' },
        },
        [],
      ),
      annotations: READ_ONLY,
    },
    call: async (args, ctx) => (await answers()).answerList(resources, args as Fields, ctx),
  };

  const read: Tool = {
    name: 'vitrine_read_resource',
    config: {
      title: 'Read a resource',
      description: 'Reads a resource by a listed URI, or by a URI template with its variables filled in.',
      inputSchema: forModel(
        {
          uri: { type: 'string', description: 'The whole URI' },
          offset: { type: 'integer', description: 'Characters of text to skip' },
        },
        ['uri'],
      ),
      annotations: { readOnlyHint: true },
      scopeChallenge({ request, authInfo }) {
        const uri = isRecord(request.params?.arguments) ? String(request.params.arguments.uri) : '';
        return challengeFor(resources.catalog.find(uri)?.definition, uri, request.id, authInfo);
      },
    },
    call: async (args, ctx) => (await answers()).answerRead(resources, args as Fields, ctx),
  };

  return [list, read];
}
