import { expect, it } from 'vitest';
import { findingsOf, heard, talk } from '../../../../../e2e/support/transcripts/mcp-payloads';
import { PAYLOAD_RULES } from '../../../../../e2e/support/transcripts/mcp-traffic';
import { testRules } from '../../../../../e2e/support/transcripts/rule-cases';
import { CACHING } from './caching';

const BODIES = {
  'server/discover': { supportedVersions: ['2026-07-28'], capabilities: {} },
  'tools/list': { tools: [] },
  'prompts/list': { prompts: [] },
  'resources/list': { resources: [] },
  'resources/templates/list': { resourceTemplates: [] },
  'resources/read': { contents: [] },
};
const hinted =
  (hints, method = 'tools/list') =>
  (wire) =>
    talk(wire).ask(method, method === 'resources/read' ? { uri: 'note://1' } : {}, {
      ...BODIES[method],
      ...hints,
    });
const page = (client, cursor, cacheScope, nextCursor, method = 'tools/list') =>
  client.ask(method, { cursor }, { ...BODIES[method], cacheScope, nextCursor });
const paged =
  (...scopes) =>
  (wire) => {
    const client = talk(wire);
    scopes.forEach((scope, index) => page(client, index ? `${index}` : undefined, scope, `${index + 1}`));
  };

testRules(CACHING.rules, {
  'mcp-cache-hints': {
    trips: {
      ...Object.fromEntries(
        Object.keys(BODIES).map((method) => [
          `${method} with no ttlMs`,
          hinted({ ttlMs: undefined }, method),
        ]),
      ),
      'a negative ttlMs': hinted({ ttlMs: -1 }),
      'no scope': hinted({ cacheScope: undefined }),
      'an unknown scope': hinted({ cacheScope: 'shared' }),
    },
    passes: {
      'both hints': hinted({ ttlMs: 2 ** 60, cacheScope: 'public' }),
      'an interim result': hinted(
        { resultType: 'input_required', requestState: 's', ttlMs: undefined },
        'resources/read',
      ),
      'an older revision': (wire) => talk(wire, '2025-11-25').list(),
    },
  },
  'mcp-cache-scope-pages': {
    trips: { 'a later page of another scope': paged('private', 'private', 'public') },
    passes: {
      'pages of one scope': paged('public', 'public'),
      'a page whose list began out of sight': (wire) => page(talk(wire), '1', 'public'),
      'two lists with the same cursors': (wire) =>
        page(page(talk(wire), undefined, 'public', '1'), '1', 'private', undefined, 'prompts/list'),
      'two users with the same cursors': (wire) => {
        page(talk(wire), undefined, 'public', '1');
        page(talk(wire, undefined, { headers: { authorization: 'Bearer b' } }), '1', 'private');
      },
      'two users who look alike': (wire) => {
        const client = talk(wire);
        for (const cursor of [undefined, '1'])
          for (const scope of ['public', 'private']) page(client, cursor, scope, cursor ? undefined : '1');
      },
    },
  },
});

it.each([
  ['a missing hint', hinted({ ttlMs: undefined }), 'result.ttlMs'],
  ['one odd page among three', paged('private', 'public', 'private'), 'result.cacheScope'],
])('%s draws one finding', async (_, write, path) => {
  expect(findingsOf(await heard(write), PAYLOAD_RULES)).toMatchObject([{ path }]);
});
