import * as z from 'zod/mini';
import { BoundedMap } from '../../../model/bounded-map';
import type { Rule } from '../../../model/checks/rule';
import { shapeFaults } from '../../../model/checks/shape-faults';
import { LISTS } from '../../lists';
import { MODERN_REVISION } from '../../revisions';
import { specLink } from '../../spec-links';
import { userKey } from '../facts';
import type { McpRuleSet } from '../rule-set';
import { integer } from '../schema/shapes/primitives';

const BASE = { number: 43, level: 'error', side: 'server', scope: MODERN_REVISION } as const;

const HINTS: Rule = {
  ...BASE,
  id: 'mcp-cache-hints',
  summary:
    'A complete result of server/discover, a list or resources/read has a ttlMs of 0 or more, and a cacheScope.',
  fix: 'Add both. "ttlMs": 0 with "cacheScope": "private" is always safe.',
  spec: specLink('server/utilities/caching#cacheable-results'),
};

const PAGE_SCOPE: Rule = {
  ...BASE,
  id: 'mcp-cache-scope-pages',
  summary: 'Every page of a list has the same cacheScope.',
  fix: 'Choose the scope for the whole list: "private" if any page depends on the user.',
  spec: specLink('server/utilities/caching#interaction-with-pagination'),
};

const CACHEABLE = new Set(['server/discover', 'resources/read', ...LISTS.map(({ method }) => method)]);
const MAX_CURSORS = 1000;

const cacheScope = z.enum(['public', 'private']);
const hints = z.object({ ttlMs: integer.check(z.gte(0)), cacheScope });

export const CACHING: McpRuleSet = {
  rules: [HINTS, PAGE_SCOPE],
  create({ report }) {
    /** The scopes of the pages that gave out each cursor. Users who cannot be told apart may have had different ones. */
    const scopes = new BoundedMap<Set<string>>(MAX_CURSORS);
    return {
      payload(payload) {
        if (payload.kind !== 'result' || payload.revision !== MODERN_REVISION) return;
        const { method, call, json, message } = payload;
        // With no resultType, this may be an older server that ignored the revision in the request.
        if (!CACHEABLE.has(method) || json.get('resultType').value !== 'complete') return;
        for (const { at, message: sentence } of shapeFaults(hints, json))
          report(HINTS, sentence, message, { at });

        const at = json.get('cacheScope');
        const scope = cacheScope.safeParse(at.value).data;
        if (!scope) return;
        const keyOf = (cursor: string): string => `${method} ${userKey(call)} ${cursor}`;
        const [cursor, next] = [call.params.get('cursor').string, json.get('nextCursor').string];
        const earlier = cursor === undefined ? undefined : scopes.get(keyOf(cursor));
        const [differing] = earlier?.has(scope) ? [] : (earlier ?? []);
        if (differing)
          report(PAGE_SCOPE, `This page is ${scope}, but the list began as ${differing}.`, message, { at });
        if (next !== undefined)
          scopes.set(keyOf(next), new Set(scopes.get(keyOf(next))).add(differing ?? scope));
      },
    };
  },
};
