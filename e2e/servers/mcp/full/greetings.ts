import { completable, ResourceTemplate, type McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';

const NAMES = ['Ada', 'Alan', 'Grace'];

function completeName(typed: string): string[] {
  return NAMES.filter((name) => name.toLowerCase().startsWith(typed.toLowerCase()));
}

/** A template and a prompt, each with a `name` that can be completed. */
export function registerGreetings(mcp: McpServer): void {
  mcp.registerResource(
    'greeting',
    new ResourceTemplate('greeting://{name}', { list: undefined, complete: { name: completeName } }),
    { description: 'Greets by name.', mimeType: 'text/plain' },
    ({ href }, { name }) => ({
      contents: [{ uri: href, mimeType: 'text/plain', text: `Hello, ${String(name)}!` }],
    }),
  );
  mcp.registerPrompt(
    'greet',
    {
      description: 'Asks for a greeting.',
      argsSchema: z.object({ name: completable(z.string(), completeName) }),
    },
    ({ name }) => ({
      messages: [{ role: 'user', content: { type: 'text', text: `Please greet ${name}.` } }],
    }),
  );
}
