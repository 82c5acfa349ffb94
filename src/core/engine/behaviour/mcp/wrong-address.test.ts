import { expect, it } from 'vitest';
import { tryMock } from '../../../../../e2e/support/in-process/engine';

it.each([
  [
    'an OpenAPI document',
    200,
    'application/json',
    '{"openapi":"3.1.0"}',
    /not an MCP or A2A endpoint.*OpenAPI/,
  ],
  ['a wrong path', 404, 'text/plain', 'Cannot POST', /usually ends in \/mcp/],
  ['an outage', 502, 'text/plain', 'upstream down', /The server failed/],
])('an origin that answers with %s is explained', async (_, status, type, body, words) => {
  const { diagnosis } = await tryMock(
    (_got, res) => res.writeHead(status, { 'content-type': type }).end(body),
    {
      path: '',
    },
  );
  expect(`${diagnosis.title} ${diagnosis.cause} ${diagnosis.action}`).toMatch(words);
  expect(diagnosis).toMatchObject({
    step: expect.stringMatching(/^(MCP|A2A) /),
    status: expect.stringContaining(String(status)),
    body,
  });
});
