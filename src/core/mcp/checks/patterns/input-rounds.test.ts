import { expect, it } from 'vitest';
import {
  complete,
  form,
  modernHttp,
  outcomeOf,
  tool,
  withGaps,
} from '../../../../../e2e/support/transcripts/mcp-conversations';
import { testRules } from '../../../../../e2e/support/transcripts/rule-cases';
import { INPUT_REQUESTS, RETRIES } from './input-rounds';

const RULES = [...INPUT_REQUESTS.rules, ...RETRIES.rules];
const VISIT = {
  method: 'elicitation/create',
  params: { mode: 'url', message: 'Open it', url: 'https://example.com/' },
};
const ROOTS = { method: 'roots/list' };
const sample = (more) => ({
  method: 'sampling/createMessage',
  params: { messages: [], maxTokens: 1, ...more },
});
const WITH_TOOLS = sample({ tools: [{ name: 'a', inputSchema: { type: 'object' } }] });
const inputResponses = { a: { action: 'decline' } };

const needsInput = (id, more) => complete(id, { resultType: 'input_required', ...more });
const round = (id, requestState) => needsInput(id, { inputRequests: { a: form() }, requestState });
const answers = (method, params, more) => (wire) =>
  modernHttp(wire)(1, method, params).json(needsInput(1, more));
const asks = (a, capabilities) => (wire) =>
  modernHttp(wire)(1, 'tools/call', tool(), capabilities).json(needsInput(1, { inputRequests: { a } }));

/** Each is a request's id, the state that it echoes, and the state of the round that answers it. */
const rounds =
  (...steps) =>
  (wire) => {
    const send = modernHttp(wire);
    for (const { id, echo, isRetry = echo !== undefined, ...more } of steps) {
      const sent = send(
        id,
        'tools/call',
        tool({ ...(isRetry && { inputResponses }), requestState: echo, ...more.params }),
      );
      if ('gives' in more) sent.json(round(id, more.gives));
    }
  };

testRules(RULES, {
  'mcp-input-required-method': {
    trips: {
      'a list': answers('tools/list', {}, { requestState: 's' }),
      'a poll': answers('tasks/get', { taskId: 't1' }, { requestState: 's' }),
    },
    passes: {
      'a prompt': answers('prompts/get', { name: 'a' }, { requestState: 's' }),
      'a resource': answers('resources/read', { uri: 'a://b' }, { requestState: 's' }),
    },
  },
  'mcp-input-required-empty': {
    trips: { neither: answers('tools/call', tool(), {}) },
    passes: {
      'requests alone': asks(form()),
      'an empty state alone': answers('tools/call', tool(), { requestState: '' }),
    },
  },
  'mcp-input-request-kind': {
    trips: {
      ping: asks({ method: 'ping' }),
      'a name that every object has': asks({ method: 'constructor' }),
    },
    passes: { elicitation: asks(form()), sampling: asks(sample()), roots: asks(ROOTS) },
  },
  'mcp-input-request-undeclared': {
    trips: {
      elicitation: asks(form(), {}),
      sampling: asks(sample(), { roots: {} }),
      roots: asks(ROOTS, { sampling: {} }),
      'a capability that is set to false': asks(ROOTS, { roots: false }),
      'a URL where no mode is named': asks(VISIT, { elicitation: {} }),
      'a form where only URLs are': asks(form(), { elicitation: { url: {} } }),
      'sampling with tools': asks(WITH_TOOLS, { sampling: {} }),
    },
    passes: {
      'a form where no mode is named': asks(form(), { elicitation: {} }),
      'a URL': asks(VISIT, { elicitation: { url: {} } }),
      'sampling with tools': asks(WITH_TOOLS, { sampling: { tools: {} } }),
    },
  },
  'mcp-retry-id': {
    trips: { 'the same id': rounds({ id: 1, gives: 's' }, { id: 1, echo: 's' }) },
    passes: {
      'a new id': rounds({ id: 1, gives: 's' }, { id: 2, echo: 's' }),
      'the id of another client’s round': rounds(
        { id: 2, gives: 's' },
        { id: 1, gives: 's' },
        { id: 2, echo: 's' },
      ),
    },
  },
  'mcp-retry-state': {
    trips: {
      'a changed state': rounds({ id: 1, gives: 's' }, { id: 2, echo: 'S' }),
      'no state': rounds({ id: 1, gives: 's' }, { id: 2, isRetry: true }),
      'a state where none was given': rounds({ id: 1, gives: undefined }, { id: 2, echo: '' }),
      'the state of an earlier round': rounds(
        { id: 1, gives: 's' },
        { id: 2, echo: 's', gives: 't' },
        { id: 3, echo: 's' },
      ),
    },
    passes: {
      'each round’s own': rounds(
        { id: 1, gives: 's' },
        { id: 2, echo: 's', gives: undefined },
        { id: 3, isRetry: true },
      ),
      'calls side by side': rounds(
        { id: 1, gives: 's' },
        { id: 2, gives: 't' },
        { id: 3, echo: 's' },
        { id: 4, echo: 't' },
      ),
      'a fresh call': rounds({ id: 1, gives: 's' }, { id: 2 }),
      'a round from before the capture': rounds(
        { id: 1, gives: 's' },
        { id: 2, echo: 'u', params: { arguments: { a: 1 } } },
      ),
      'a source with gaps': withGaps(rounds({ id: 1, gives: 's' }, { id: 3, echo: 't' })),
      'a state that is masked': rounds({ id: 1, gives: 's' }, { id: 2, echo: 'MASKED-1**' }),
    },
  },
});

it('points at the mode that was not declared', async () => {
  expect((await outcomeOf(RULES, asks(VISIT, { elicitation: {} }))).findings).toMatchObject([
    {
      message: 'The server asks for elicitation.url, which the client did not declare.',
      path: 'result.inputRequests.a.params.mode',
      spec: 'https://modelcontextprotocol.io/specification/2026-07-28/client/elicitation#capabilities',
    },
  ]);
});
