import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  key,
  legacyPipe,
  modernPipe,
  modernRequest,
  outcomeOf,
  request,
} from '../../../../e2e/support/transcripts/mcp-conversations';
import { RULE_SETS } from './index';
import { LOGGING } from './server/logging';

const RULES = [...RULE_SETS.patterns, ...RULE_SETS.tasks, LOGGING].flatMap(({ rules }) => rules);
const words = (text) => fc.constantFrom(...text.split(' '));
const word = words(
  `__proto__ _meta progressToken progress requestId taskId task tasks status completed working cancelled input_required resultType inputRequests inputResponses requestState method params notifications code ${key('subscriptionId')}`,
);
const method = words(
  'tools/call tasks/get tasks/cancel tasks/result tasks/list tasks/update subscriptions/listen notifications/progress notifications/cancelled notifications/message notifications/tasks notifications/tasks/status notifications/subscriptions/acknowledged',
);
const { object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    word,
    fc.constantFrom(null, 1, 2),
    fc.array(word, { maxLength: 2 }),
    tie('object'),
  ),
  object: fc.dictionary(word, tie('value'), { minKeys: 3, maxKeys: 10 }),
}));
const id = fc.constantFrom(1, 2);
const sent = fc.oneof(
  fc.tuple(id, method, object).map((parts) => request(...parts)),
  fc.tuple(id, method, object).map((parts) => modernRequest(...parts)),
  fc.record({ method, params: object }),
  fc.record({ id, result: object }),
  fc.record({ id, error: object }),
);

it('words a finding properly, whatever either side sends', async () => {
  const steps = fc.array(fc.tuple(words('client server'), sent), { minLength: 5, maxLength: 15 });
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(legacyPipe, modernPipe), steps, async (open, messages) => {
      const { findings } = await outcomeOf(RULES, (wire) => {
        const pipe = open(wire);
        for (const [side, message] of messages) pipe[side](message);
      });
      for (const { rule, message } of findings) {
        seen.add(rule);
        expect(message).toMatch(/^(?!.*undefined).{10,200}\.$/);
      }
    }),
    { seed: 5, numRuns: 200 },
  );
  expect(seen.size).toBeGreaterThan(3);
});
