import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

/** The official MCP client, connected to its server through a running tap. */
export async function clientThrough(tap) {
  const client = new Client({ name: 'someone-else', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(await tap.tapUrl())));
  return client;
}

export const add = async (client, a, b) =>
  (await client.callTool({ name: 'add', arguments: { a, b } })).content[0].text;
