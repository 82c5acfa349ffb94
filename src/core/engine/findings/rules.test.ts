import { expect, it } from 'vitest';
import { ALL_RULES, RULE_GROUPS } from './rules';

const INTRODUCTION = `# Rules

Generated from the rules themselves by \`npm run rules\`. [Findings and the audit](audit.md) says how to read them.
Each id links to the specification. A level may be lower in a revision that asks for less. Rules with the same
number come from one requirement.
`;

const cell = (text) => text.replace(/[|<*_]/g, '\\$&');

function tableOf(rules) {
  const rows = rules
    .toSorted((a, b) => (a.number ?? 99) - (b.number ?? 99))
    .map(({ number = '', id, spec, level, side, scope, summary, caveat, fix }) => [
      number,
      `[\`${id}\`](${spec})`,
      ...[level, side, scope, caveat ? `${summary} ${caveat}` : summary, fix].map(cell),
    ]);
  const head = ['No.', 'Rule', 'Level', 'Side', 'Applies to', 'What must hold', 'Fix'];
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
}

it('gives each rule an id of its own', () => {
  const ids = ALL_RULES.map(({ id }) => id);
  expect(ids.filter((id, index) => ids.indexOf(id) !== index || !/^[a-z\d]+(-[a-z\d]+)+$/.test(id))).toEqual(
    [],
  );
});

it.each([
  ['MCP', 55],
  ['A2A', 36],
])('covers each of the requirements of %s', (group, count) => {
  const numbers = new Set(RULE_GROUPS[group].flatMap(({ number }) => number ?? []));
  const length = Math.max(count, numbers.size);
  expect(numbers).toEqual(new Set(Array.from({ length }, (_, index) => index + 1)));
});

// Each of these was read against its section. Any rule that is not listed rests on a MUST or on a proven hole, and is an error.
const BELOW_ERROR = {
  'warning for a SHOULD': [
    'mcp-early-client-request',
    'mcp-early-server-request',
    'mcp-server-info',
    'mcp-client-info',
    'mcp-stream-left-open',
    'mcp-version-header-negotiated',
    'mcp-stateless-session-id',
    'mcp-stateless-method-status',
    'mcp-cancel-answered',
    'mcp-tool-name',
    'mcp-tool-name-unique',
    'a2a-interface-version-patch',
    'a2a-interface-binding-name',
    'a2a-card-caching',
    'a2a-signature-type',
    'a2a-rest-content-type',
    'a2a-kind-member',
    'a2a-history-unwanted',
    'audit-no-sign-in',
    'oauth-no-registration',
    'oauth-token-audience-mismatch',
  ],
  'warning with a caveat': [
    'mcp-ping-slow',
    'mcp-resource-contents-empty',
    'mcp-elicitation-secret',
    'mcp-task-question-meta',
    'oauth-resource-metadata-missing',
    'oauth-member-malformed',
    'a2a-card-empty-list',
    'a2a-second-final-state',
    'a2a-task-revived',
    'a2a-blocking-send-returned-early',
    'a2a-immediate-send-waited',
    'a2a-auth-required-unexplained',
    'audit-replicas-differ',
    'audit-cors-credentials',
  ],
  note: [
    'app-flat-resource-uri',
    'app-origin-unusable',
    'app-blocked-by-policy',
    'app-before-initialize',
    'app-method-not-offered',
    'app-tool-not-visible',
    'mcp-tool-changed',
    'a2a-push-token-missing',
    'sse-buffered',
    'call-stalled',
    'nested-too-deeply',
    'audit-session-id-in-url',
    'audit-cors-absent',
    'a2a-stream-ended-early',
    'a2a-append-without-artifact',
    'a2a-append-after-last-chunk',
    'audit-cors-incomplete',
    'oauth-standard-request-refused',
    'review-description-missing',
    'review-description-duplicate',
    'review-description-long',
    'review-description-changed',
    'review-hidden-characters',
    'review-name-collision',
    'review-provider-name',
    'review-provider-schema',
    'review-strict-schema',
  ],
};

it('gives each rule the level that its text asks for', () => {
  const expected = Object.entries(BELOW_ERROR).flatMap(([kind, ids]) => ids.map((id) => [id, kind]));
  const actual = ALL_RULES.filter(({ level }) => level !== 'error').map(({ id, level, caveat }) => [
    id,
    level === 'note' ? level : `${level} ${caveat ? 'with a caveat' : 'for a SHOULD'}`,
  ]);
  expect(Object.fromEntries(actual)).toEqual(Object.fromEntries(expected));
});

it('has an up-to-date reference', async () => {
  const sections = Object.entries(RULE_GROUPS).map(([title, rules]) => `## ${title}\n\n${tableOf(rules)}`);
  await expect([INTRODUCTION, ...sections].join('\n')).toMatchFileSnapshot('../../../../docs/rules.md');
});
