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
    .map(({ number = '', id, spec, level, side, scope, summary, fix }) => [
      number,
      `[\`${id}\`](${spec})`,
      ...[level, side, scope, summary, fix].map(cell),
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
  ['MCP', 50],
  ['A2A', 35],
])('covers each of the requirements of %s', (group, count) => {
  const numbers = new Set(RULE_GROUPS[group].flatMap(({ number }) => number ?? []));
  const length = Math.max(count, numbers.size);
  expect(numbers).toEqual(new Set(Array.from({ length }, (_, index) => index + 1)));
});

it('has an up-to-date reference', async () => {
  const sections = Object.entries(RULE_GROUPS).map(([title, rules]) => `## ${title}\n\n${tableOf(rules)}`);
  await expect([INTRODUCTION, ...sections].join('\n')).toMatchFileSnapshot('../../../../docs/rules.md');
});
