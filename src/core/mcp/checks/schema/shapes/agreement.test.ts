import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  exampleSpecimens,
  hasPublishedSchemas,
  officialSchema,
  sampleSpecimens,
} from '../../../../../../e2e/support/transcripts/mcp-schemas';
import { readEnvelope } from '../../../../framing/json-rpc';
import { Json } from '../../../../json/json';
import { emptyCatalog } from '../../../../model/catalog';
import { Backlog } from '../../../../model/checks/backlog';
import { CallTable } from '../../../../model/exchanges/call-table';
import { MODERN_REVISION, REVISIONS } from '../../../revisions';
import { RULE_SETS } from '../../index';
import { ListedTools } from '../../server/listed-tools';
import { PayloadFinder } from '../payload-finder';
import { shapesOf } from './index';

/**
 * Where our verdict is meant to differ from the published schema's. Each pattern is matched against
 * "<revision> <method> <path> = <the value put there>". Neither side asserts the formats uri and uri-template.
 */
const DIFFERENCES = {
  passes: {
    'mcp-result-type checks resultType': /^2026.* result\.resultType = /,
    'mcp-request-meta requires these':
      /^2026.* params(\._meta(\.\S+\/(protocolVersion|clientCapabilities))?)? = /,
    'mcp-client-info and mcp-server-info ask for these': /^2026.*\/(client|server)Info = null/,
    'mcp-subscription-id checks the id of a subscription': /^2026\S+ notifications\S+ \S+\/subscriptionId = /,
    'mcp-input-request-kind checks what may be asked for': /^2026.* result\.inputRequests\.[^.]+\.method = "/,
    'params that are left out count as empty': /^2025-11-25 notifications\/cancelled params = undefined/,
    'a handshake in no known revision is not checked': / initialize (params|result)(\.protocolVersion)? = /,
    'nor is a discovery': / server\/discover result(\.supportedVersions(\.0)?)? = /,
    'schema.ts, which prevails, allows any number': /(result|inputResponses\.[^.]+)\.content\.[^.]+ = 1\.5/,
    'and any JSON here': /^2026.*\.(metadata|extensions\.\S+)\.\S+ = (null|undefined|1\.5|\[null)/,
  },
  fails: {
    'the _meta of any notification is an object': /\/elicitation\/complete params\._meta = /,
    'the prose always allowed just 100': /^202[45].* result\.completion\.values = \["x","x"/,
    'the prose says that binary data is base64': /\.(data|blob) = "not, valid"/,
    'the prose requires a valid URL': / \S*params\.url = "/,
    'the prose requires a valid JSON Schema': /\.(input|output|requested)Schema\./,
    'the prose requires a valid URI': / resources\/list result\.resources\.\d\.uri = "/,
  },
};

const REPLACEMENTS = [
  undefined,
  null,
  true,
  7,
  -1,
  1.5,
  '',
  'not, valid',
  [],
  ['x'],
  [null],
  {},
  Array(101).fill('x'),
];

function* pathsIn(value, path = []) {
  yield path;
  if (typeof value === 'object' && value)
    for (const key of Object.keys(value)) yield* pathsIn(value[key], [...path, key]);
}

function replaced(value, [step, ...rest], replacement) {
  if (step === undefined) return replacement;
  const copy = Array.isArray(value) ? [...value] : { ...value };
  copy[step] = replaced(value[step], rest, replacement);
  return copy;
}

/** The errors that the checks report on a specimen, with no engine around them. */
function errorsIn(revision, { method, from, part, type, value }) {
  const errors = [];
  const calls = new CallTable();
  const exchange = { request: { headers: [] } };
  let isChecked = false;
  const report = ({ level }, message) => isChecked && level === 'error' && errors.push(message);
  const traffic = { revisionOf: () => revision, perServer() {} };
  const context = {
    report,
    cannotSee() {},
    trail: (_message, job) => new Backlog().add(() => job(report)),
    otherServers: () => [],
    traffic,
    catalog: emptyCatalog(),
    listedTools: new ListedTools(),
  };
  const check = new PayloadFinder(
    context,
    [...RULE_SETS.schema, ...RULE_SETS.server].map((set) => set.create(context)),
  );
  function send(side, members) {
    const envelope = readEnvelope(Json.parse(JSON.stringify({ jsonrpc: '2.0', ...members })));
    check.message({ envelope, from: side, exchange, row: 0, call: calls.match(envelope, side, exchange) });
  }
  const id = method.startsWith('notifications/') ? undefined : 1;
  if (part !== 'params')
    send(from, {
      id,
      method,
      params: { protocolVersion: revision, task: type === 'CreateTaskResult' ? {} : undefined },
    });
  isChecked = true;
  if (part === 'params') send(from, { id, method, params: value });
  else send(from === 'client' ? 'server' : 'client', { id, [part]: value });
  return errors;
}

/** Changes each place in a specimen in a few ways. */
function* mutationsOf(specimen, picks) {
  for (const path of pathsIn(specimen.value))
    for (const replacement of picks.next().value) {
      if (replacement === undefined && path.length === 0 && specimen.part === 'result') continue;
      const text = JSON.stringify(replaced(specimen.value, path, replacement));
      const change = `${specimen.method} ${[specimen.part, ...path].join('.')} = ${JSON.stringify(replacement)}`;
      yield { ...specimen, change, value: text && JSON.parse(text) };
    }
}

describe.skipIf(!hasPublishedSchemas)('beside the published schemas', () => {
  it('every published example passes, but one that breaks the specification', () => {
    const examples = exampleSpecimens(officialSchema(MODERN_REVISION));
    expect(examples.length).toBeGreaterThan(100);
    expect(
      examples.flatMap((example) =>
        errorsIn(MODERN_REVISION, example).map((error) => `${example.name}: ${error}`),
      ),
    ).toEqual(
      // It lacks the hints that "Servers MUST include" (caching), and that ReadResourceResult requires.
      ['ttlMs', 'cacheScope'].map((hint) =>
        expect.stringContaining(`read-resource-result-response.json: result.${hint} must be`),
      ),
    );
  });

  it.each(REVISIONS)('%s has the same methods, and each has a valid sample', (revision) => {
    const official = officialSchema(revision);
    const shapes = shapesOf(revision);
    const ours = shapes.methodNames
      .filter((method) => revision !== MODERN_REVISION || !method.includes('tasks'))
      .flatMap((method) => {
        const { sender } = shapes.method(method);
        return (sender === 'either' ? ['client', 'server'] : [sender]).map((from) => `${from} ${method}`);
      });
    expect(ours.sort()).toEqual(official.calls.map(({ from, method }) => `${from} ${method}`).sort());

    const specimens = sampleSpecimens(revision, official);
    const kinds = (some) => new Set(some.map(({ from, method, type }) => `${from} ${method} ${type}`));
    expect(kinds(specimens.filter(official.accepts))).toEqual(kinds(specimens));
    expect(
      specimens.filter(
        (specimen) => official.accepts(specimen) !== (errorsIn(revision, specimen).length === 0),
      ),
    ).toEqual([]);
  });

  it('seeded mutations get the same verdict, but for the listed differences', () => {
    const few = fc.shuffledSubarray(REPLACEMENTS, { minLength: 5, maxLength: 5 });
    const picks = fc.sample(fc.noBias(few), { seed: 7, numRuns: 20_000 }).values();
    const unexplained = new Set();
    const unused = new Set(Object.values(DIFFERENCES).flatMap(Object.values));
    for (const revision of REVISIONS) {
      const official = officialSchema(revision);
      const examples =
        revision === MODERN_REVISION ? exampleSpecimens(official).filter(({ part }) => part !== 'error') : [];
      const mutationsIn = (specimens) =>
        specimens.filter(official.accepts).flatMap((specimen) => [...mutationsOf(specimen, picks)]);
      for (const mutation of mutationsIn([...sampleSpecimens(revision, official), ...examples])) {
        const passes = errorsIn(revision, mutation).length === 0;
        if (passes === official.accepts(mutation)) continue;
        const [ours, change] = [passes ? 'passes' : 'fails', `${revision} ${mutation.change}`];
        const difference = Object.values(DIFFERENCES[ours]).find((pattern) => pattern.test(change));
        if (difference) unused.delete(difference);
        else unexplained.add(`${ours}: ${change.slice(0, 200)}`);
      }
    }
    expect([...unexplained]).toEqual([]);
    expect([...unused]).toEqual([]);
  });
});
