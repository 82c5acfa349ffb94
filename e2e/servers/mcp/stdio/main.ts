// Usage: main.ts <revision> [--noise] [--stubborn]
import { parseArgs } from 'node:util';
import type { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { buildServerFor, serveRevision, type Revision } from '../revision';
import { say, type Stopped } from '../tools';
import { makeNoise } from './noise';
import { turnStubborn } from './stubborn';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { noise: { type: 'boolean' }, stubborn: { type: 'boolean' } },
});
const version = positionals[0] as Revision;
const stopped: Stopped[] = [];
const grandchild = values.stubborn ? await turnStubborn() : undefined;

function buildServer(): McpServer {
  const mcp = buildServerFor(version, 'stdio-test-server', stopped);
  mcp.registerTool('pid', { description: 'Gives its process ids, as JSON.' }, () =>
    say(JSON.stringify({ pid: process.pid, grandchild })),
  );
  mcp.registerTool(
    'exit',
    {
      description: 'Ends the process without an answer.',
      inputSchema: z.object({ code: z.int().min(0).max(255).default(0) }),
    },
    ({ code }) => process.exit(code),
  );
  mcp.registerTool(
    'env',
    {
      description: 'Gives an environment variable, or "(unset)".',
      inputSchema: z.object({ name: z.string() }),
    },
    ({ name }) => say(process.env[name] ?? '(unset)'),
  );
  mcp.registerTool('stopped', { description: 'Lists the calls that were cut short, as JSON.' }, () =>
    say(JSON.stringify(stopped)),
  );
  return mcp;
}

const transport = new StdioServerTransport();
if (values.noise) makeNoise(transport);
await serveRevision(version, transport, buildServer);
