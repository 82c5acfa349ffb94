import { existsSync, readFileSync } from 'node:fs';
import { Validator } from '@cfworker/json-schema';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { published } from '../../../../../e2e/support/transcripts/published';
import { Json } from '../../../json/json';
import { JSON_RPC } from '../../bindings/json-rpc';
import { cardFaults, paramsFaults, resultFaults } from './index';

const SCHEMA = published('a2a/0.3.0.schema.json');

const metadata = { a: 1 };
const parts = [
  { kind: 'text', text: 'hi', metadata },
  { kind: 'file', file: { bytes: 'aGk=', name: 'a', mimeType: 'text/plain' }, metadata },
  { kind: 'file', file: { uri: 'urn:a' } },
  { kind: 'data', data: { a: 1 }, metadata },
];
const ids = { taskId: 't', contextId: 'c' };
const brief = { kind: 'message', messageId: 'm', role: 'agent', parts: [] };
const message = { ...brief, ...ids, parts, metadata, extensions: ['urn:a'], referenceTaskIds: ['r'] };
const status = { state: 'working', message: brief, timestamp: '2026-01-31T09:30:00Z' };
const artifact = {
  artifactId: 'a',
  name: 'n',
  description: 'd',
  parts: [parts[0]],
  metadata,
  extensions: ['urn:a'],
};
const task = {
  kind: 'task',
  id: 't',
  contextId: 'c',
  status,
  history: [brief],
  artifacts: [artifact, { artifactId: 'b', parts: [] }],
  metadata,
};
const config = {
  id: 'p',
  url: 'urn:a',
  token: 't',
  authentication: { schemes: ['Bearer'], credentials: 'c' },
};
const taskConfig = { taskId: 't', pushNotificationConfig: config };
const flow = { refreshUrl: 'urn:r', scopes: { read: 'Read' } };
const security = [{ key: ['read'] }];
const card = {
  protocolVersion: '0.3.0',
  name: 'n',
  description: 'd',
  version: '1',
  url: 'urn:a',
  preferredTransport: 'JSONRPC',
  additionalInterfaces: [{ url: 'urn:b', transport: 'GRPC' }],
  provider: { organization: 'o', url: 'urn:o' },
  documentationUrl: 'urn:d',
  iconUrl: 'urn:i',
  capabilities: {
    streaming: true,
    pushNotifications: true,
    stateTransitionHistory: false,
    extensions: [{ uri: 'urn:e', description: 'd', required: true, params: metadata }],
  },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [
    {
      id: 's',
      name: 'n',
      description: 'd',
      tags: ['t'],
      examples: ['e'],
      inputModes: ['i'],
      outputModes: ['o'],
      security,
    },
  ],
  security,
  securitySchemes: {
    key: { type: 'apiKey', in: 'header', name: 'X-Key', description: 'd' },
    http: { type: 'http', scheme: 'Bearer', bearerFormat: 'JWT' },
    oidc: { type: 'openIdConnect', openIdConnectUrl: 'urn:o' },
    tls: { type: 'mutualTLS' },
    oauth: {
      type: 'oauth2',
      oauth2MetadataUrl: 'urn:m',
      flows: {
        authorizationCode: { ...flow, authorizationUrl: 'urn:a', tokenUrl: 'urn:t' },
        clientCredentials: { ...flow, tokenUrl: 'urn:t' },
        implicit: { ...flow, authorizationUrl: 'urn:a' },
        password: { ...flow, tokenUrl: 'urn:t' },
      },
    },
  },
  supportsAuthenticatedExtendedCard: true,
  signatures: [{ protected: 'p', signature: 's', header: metadata }],
};

const usage = (verb) => ({ verb, version: '0.3', binding: JSON_RPC });
const paramsOf = (verb, name, sample) => [
  `${name} params`,
  `${name}Request/properties/params`,
  (json) => paramsFaults(json, usage(verb)),
  sample,
];
const resultOf = (verb, name, sample) => [
  `${name} result ${sample.kind ?? ''}`,
  `${name}SuccessResponse/properties/result`,
  (json) => resultFaults(json, usage(verb)),
  sample,
];
const named = { id: 't', metadata };
const sending = {
  message,
  metadata,
  configuration: {
    acceptedOutputModes: ['a'],
    blocking: true,
    historyLength: 1,
    pushNotificationConfig: config,
  },
};

const SAMPLES = [
  ['card', 'AgentCard', (json) => cardFaults(json, '0.3'), card],
  paramsOf('send', 'SendMessage', sending),
  paramsOf('stream', 'SendStreamingMessage', { message: brief }),
  paramsOf('get', 'GetTask', { ...named, historyLength: 1 }),
  paramsOf('cancel', 'CancelTask', named),
  paramsOf('subscribe', 'TaskResubscription', named),
  paramsOf('setPush', 'SetTaskPushNotificationConfig', taskConfig),
  paramsOf('getPush', 'GetTaskPushNotificationConfig', { ...named, pushNotificationConfigId: 'p' }),
  paramsOf('listPush', 'ListTaskPushNotificationConfig', named),
  paramsOf('deletePush', 'DeleteTaskPushNotificationConfig', { ...named, pushNotificationConfigId: 'p' }),
  resultOf('send', 'SendMessage', task),
  resultOf('send', 'SendMessage', message),
  resultOf('stream', 'SendStreamingMessage', {
    kind: 'status-update',
    ...ids,
    status,
    final: false,
    metadata,
  }),
  resultOf('stream', 'SendStreamingMessage', {
    kind: 'artifact-update',
    ...ids,
    artifact,
    append: true,
    lastChunk: true,
    metadata,
  }),
  resultOf('get', 'GetTask', task),
  resultOf('cancel', 'CancelTask', { ...task, history: [], artifacts: [] }),
  resultOf('setPush', 'SetTaskPushNotificationConfig', taskConfig),
  resultOf('getPush', 'GetTaskPushNotificationConfig', taskConfig),
  resultOf('listPush', 'ListTaskPushNotificationConfig', [taskConfig]),
];

const REMOVED = undefined;
const VALUES = [
  REMOVED,
  null,
  '',
  'a',
  'not base64!',
  'task',
  'text',
  'user',
  'unknown',
  'cookie',
  'mutualTLS',
  0,
  1.5,
  true,
  [],
  ['a'],
  [{}],
  {},
  { bytes: 'aGk=', uri: 'urn:a' },
];

/** Every way in which our verdict may differ from the schema's: the change, and whether we then accept it. */
const DIFFERENCES = [
  {
    why: 'Null reads as not set, since many serializers write it so.',
    accepts: true,
    fits: (_, value) => value === null,
  },
  {
    why: 'Section 5.6.1 requires preferredTransport.',
    accepts: false,
    fits: (key, value) => key === 'preferredTransport' && value === REMOVED,
  },
  {
    why: 'The schema says only in a description that bytes are base64.',
    accepts: false,
    fits: (key, value) => key === 'bytes' && value === 'not base64!',
  },
  {
    why: 'The types of section 6.6 allow bytes or a uri, and never both.',
    accepts: false,
    fits: (key, value) => key === 'file' && Boolean(value?.bytes && value.uri),
  },
  {
    why: 'The schema says only in a description that an artifact’s id is unique.',
    accepts: false,
    fits: (key, value) => key === 'artifactId' && value === 'a',
  },
];

const pathsIn = (value) =>
  typeof value === 'object' && value
    ? Object.entries(value).flatMap(([key, inner]) => [
        [key],
        ...pathsIn(inner).map((path) => [key, ...path]),
      ])
    : [];

function changed(sample, changes) {
  const copy = JSON.parse(JSON.stringify(sample));
  for (const [path, value] of changes) {
    const holder = path.slice(0, -1).reduce((place, key) => place?.[key], copy);
    const isFitting = typeof holder === 'object' && holder !== null && path.at(-1) in holder;
    if (isFitting) holder[path.at(-1)] = structuredClone(value);
  }
  return Json.parse(JSON.stringify(copy));
}

const differenceFor = ([path, value]) => DIFFERENCES.find(({ fits }) => fits(path.at(-1), value));

describe.skipIf(!existsSync(SCHEMA))('the shapes of 0.3’s JSON-RPC and its published schema', () => {
  function oracleFor(pointer) {
    const { definitions } = JSON.parse(readFileSync(SCHEMA, 'utf8'));
    const validator = new Validator({ definitions, $ref: `#/definitions/${pointer}` }, '7');
    return (json) => validator.validate(json.value).valid;
  }

  it('agree on every single change to a valid sample, but for the listed differences, each of which occurs', () => {
    const seen = new Set();
    for (const [name, pointer, faultsIn, sample] of SAMPLES) {
      const isValid = oracleFor(pointer);
      expect([name, isValid(changed(sample, [])), faultsIn(changed(sample, []))]).toEqual([name, true, []]);
      for (const change of pathsIn(sample).flatMap((path) => VALUES.map((value) => [path, value]))) {
        const json = changed(sample, [change]);
        const accepts = faultsIn(json).length === 0;
        if (accepts === isValid(json)) continue;
        expect(differenceFor(change)?.accepts, `${name}: ${JSON.stringify(change)}`).toBe(accepts);
        // With null, our verdict must be the schema's on the member's absence.
        if (accepts)
          expect(isValid(changed(sample, [[change[0], REMOVED]])), `${name}: ${change[0]}`).toBe(true);
        seen.add(differenceFor(change));
      }
    }
    expect(DIFFERENCES.filter((difference) => !seen.has(difference))).toEqual([]);
  }, 30_000);

  it.each(SAMPLES)('agree on several changes at once to the %s', (_, pointer, faultsIn, sample) => {
    const isValid = oracleFor(pointer);
    const change = fc
      .tuple(fc.constantFrom(...pathsIn(sample)), fc.constantFrom(...VALUES))
      .filter((made) => !differenceFor(made));
    fc.assert(
      fc.property(fc.array(change, { minLength: 2, maxLength: 3 }), (changes) => {
        const json = changed(sample, changes);
        expect(faultsIn(json).length === 0).toBe(isValid(json));
      }),
      { seed: 3, numRuns: 150 },
    );
  });
});
