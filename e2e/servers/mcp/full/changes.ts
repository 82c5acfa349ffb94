import type { McpServer } from '@modelcontextprotocol/server';
import { say } from '../tools';

export const NOTE = 'note://one';

export interface Changes {
  touches: number;
  grown: boolean;
}

interface Announcer {
  resourceUpdated(uri: string): unknown;
  toolsChanged(): unknown;
}

/** The note, and the tools that change it and the tool list. */
export function registerChanges(mcp: McpServer, changes: Changes, announce: Announcer): void {
  mcp.registerResource(
    'note',
    NOTE,
    { description: 'Changes when touched.', mimeType: 'text/plain' },
    () => ({
      contents: [{ uri: NOTE, mimeType: 'text/plain', text: `touches: ${changes.touches}` }],
    }),
  );
  mcp.registerTool('touch', { description: `Updates ${NOTE} and tells its subscribers.` }, async () => {
    changes.touches++;
    await announce.resourceUpdated(NOTE);
    return say('touched');
  });
  mcp.registerTool('grow', { description: 'Adds the tool "grown" and announces the new list.' }, async () => {
    changes.grown = true;
    // Not enable(), which would announce it a second time.
    grown.enabled = true;
    await announce.toolsChanged();
    return say('grew');
  });
  const grown = mcp.registerTool('grown', { description: 'Was added by "grow".' }, () => say('grown'));
  grown.enabled = changes.grown;
}

/** The same for one legacy session, where the SDK leaves resources/subscribe to its user. */
export function registerSessionChanges(mcp: McpServer): void {
  const { server } = mcp;
  const subscribed = new Set<string>();
  server.setRequestHandler('resources/subscribe', ({ params }) => {
    subscribed.add(params.uri);
    return {};
  });
  server.setRequestHandler('resources/unsubscribe', ({ params }) => {
    subscribed.delete(params.uri);
    return {};
  });
  const announce: Announcer = {
    resourceUpdated: (uri) => subscribed.has(uri) && server.sendResourceUpdated({ uri }),
    toolsChanged: () => server.sendToolListChanged(),
  };
  registerChanges(mcp, { touches: 0, grown: false }, announce);
}
