import { readShape } from '../../json-schema/shape/read-shape';
import { templateOf } from '../../json-schema/shape/starting-values';
import type { Json } from '../../json/json';
import type { Catalog } from '../../model/catalog';
import { listOf } from '../lists';
import { metaIn } from '../meta';

const TEXT = { type: 'text', text: '' };

function membersFor(method: string, params: Json, { tools }: Catalog): object {
  const list = listOf(method);
  if (list) return { [list.member]: [] };
  switch (method) {
    case 'tools/call': {
      // A client refuses a result that lacks what the tool's output schema promises.
      const schema = tools.find(({ name }) => name === params.get('name').string)?.outputSchema;
      const structuredContent: unknown = schema && JSON.parse(templateOf(readShape(schema)));
      return { content: [TEXT], structuredContent };
    }
    case 'resources/read':
      return { contents: [{ uri: params.get('uri').string, text: '' }] };
    case 'prompts/get':
      return { messages: [{ role: 'user', content: TEXT }] };
    case 'completion/complete':
      return { completion: { values: [] } };
    case 'elicitation/create':
      return { action: 'accept', content: {} };
    case 'sampling/createMessage':
      return { role: 'assistant', content: TEXT, model: 'wirelens' };
    case 'roots/list':
      return { roots: [] };
    case 'initialize':
      return {
        protocolVersion: params.get('protocolVersion').string,
        capabilities: {},
        serverInfo: { name: 'wirelens', version: '1' },
      };
    default:
      return {};
  }
}

export function blankMcpResult(method: string, params: Json, catalog: Catalog): string {
  const members = membersFor(method, params, catalog);
  if (!metaIn(params, 'protocolVersion').exists) return JSON.stringify(members);
  return JSON.stringify({ ...modernMembers(method), ...members });
}

/** What 2026-07-28 requires of a complete result, with the values that promise nothing. */
export function modernMembers(method: string): Record<string, string | number> {
  const isCacheable = ['server/discover', 'resources/read'].includes(method) || listOf(method) !== undefined;
  return { resultType: 'complete', ...(isCacheable && { ttlMs: 0, cacheScope: 'private' }) };
}
