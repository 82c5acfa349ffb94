import { expect, it } from 'vitest';
import {
  complete,
  key,
  legacyPipe,
  log,
  modernHttp,
  modernPipe,
  modernRequest,
  outcomeOf,
  session,
  tool,
  withGaps,
} from '../../../../../e2e/support/transcripts/mcp-conversations';
import { testRules } from '../../../../../e2e/support/transcripts/rule-cases';
import { LOGGING } from './logging';

const SILENT = { capabilities: { tools: {} } };
const loud = tool({ _meta: { [key('logLevel')]: 'info' } });
const joined = (wire) => session(wire, { isJoined: true }).get().event(log());

testRules(LOGGING.rules, {
  'mcp-logging-undeclared': {
    trips: {
      'a handshake without it': (wire) => legacyPipe(wire, SILENT).server(log()),
      'a discovery without it': (wire) =>
        modernHttp(wire, SILENT)(1, 'tools/call', loud).stream().event(log()),
    },
    passes: {
      'a server that declares it': (wire) => legacyPipe(wire).server(log()),
      'a session that began before the capture': joined,
    },
  },
  'mcp-log-unrequested': {
    trips: {
      'a request without a level': (wire) => modernHttp(wire)(1, 'tools/call', tool()).stream().event(log()),
      'a subscription, even with one': (wire) =>
        modernHttp(wire)(1, 'subscriptions/listen', { notifications: {}, _meta: loud._meta })
          .stream()
          .event(log()),
      'a channel on which that request is over': (wire) =>
        modernPipe(wire)
          .client(modernRequest(1, 'tools/call', loud))
          .server(complete(1))
          .server(log()),
    },
    passes: {
      'a request with a level': (wire) => modernHttp(wire)(1, 'tools/call', loud).stream().event(log()),
      'a channel on which one is running': (wire) =>
        modernPipe(wire)
          .client(modernRequest(1, 'tools/call', loud))
          .server(log()),
      'an older server that logs during a probe': (wire) =>
        wire.channel('stdio').client(modernRequest(0, 'server/discover')).server(log()),
      'a log that may lack the request': withGaps((wire) => modernPipe(wire).server(log())),
    },
  },
});

it('faults a declaration once, however much is logged', async () => {
  const { findings } = await outcomeOf(LOGGING.rules, (wire) =>
    legacyPipe(wire, SILENT).server(log()).server(log()),
  );
  expect(findings).toMatchObject([
    {
      count: 1,
      spec: 'https://modelcontextprotocol.io/specification/2025-11-25/server/utilities/logging#capabilities',
    },
  ]);
});

it('says that it has not seen the capabilities', async () => {
  expect((await outcomeOf(LOGGING.rules, joined)).unobserved).toEqual(['mcp-logging-undeclared']);
});
