import type { IncomingMessage, ServerResponse } from 'node:http';

/** Lets any page call. Gives true if the request was a preflight, which is then answered. */
export function allowAnyOrigin(req: IncomingMessage, res: ServerResponse, exposedHeaders = '*'): boolean {
  res.setHeader('Access-Control-Allow-Origin', '*');
  res.setHeader('Access-Control-Expose-Headers', exposedHeaders);
  if (req.method !== 'OPTIONS') return false;
  res.writeHead(204, {
    // Mcp-Param-* names are not known in advance, so repeat whatever was asked for.
    'Access-Control-Allow-Headers': req.headers['access-control-request-headers'] ?? '*',
    'Access-Control-Allow-Methods': 'GET, POST, DELETE',
  });
  res.end();
  return true;
}
