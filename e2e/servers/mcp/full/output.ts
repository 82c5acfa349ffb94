import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { say } from '../tools';
import { NOTE } from './changes';

// Both are whole files, so that a browser can decode them: 8 by 8 red pixels, and 2 ms of silence.
const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAIAAABLbSncAAAAEUlEQVR42mP4z8CAFTEMLQkAKP8/wc53yE8AAAAASUVORK5CYII=';
const WAV = 'UklGRjQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YRAAAACAgICAgICAgICAgICAgICA';

export function registerLog(mcp: McpServer): void {
  mcp.registerTool('log', { description: 'Logs at debug, info and error.' }, async ({ mcpReq }) => {
    // The SDK drops what is below the client's level.
    for (const level of ['debug', 'info', 'error'] as const) await mcpReq.log(level, `${level} line`, 'full');
    return say('logged');
  });
}

export function registerMedia(mcp: McpServer): void {
  mcp.registerTool(
    'media',
    { description: 'Gives one of each kind of content.', outputSchema: z.object({ kinds: z.int() }) },
    () => ({
      content: [
        { type: 'text', text: 'One of each kind.' },
        { type: 'image', mimeType: 'image/png', data: PNG },
        { type: 'audio', mimeType: 'audio/wav', data: WAV },
        { type: 'resource_link', uri: NOTE, name: 'note', mimeType: 'text/plain' },
        {
          type: 'resource',
          resource: { uri: 'note://embedded', mimeType: 'text/plain', text: 'An embedded note.' },
        },
      ],
      structuredContent: { kinds: 5 },
    }),
  );
}
