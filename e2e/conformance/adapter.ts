/** The client that the suite starts. It plays the user, and every byte is the engine's. */
import { clock } from '../../src/browser/clock';
import { nodeNetwork } from '../../src/cli/network/node-network';
import { createEngine } from '../../src/core/engine/engine';
import { isUnfinished } from '../../src/core/model/operations/states';
import { signIn } from '../support/in-process/sign-in';

const address = process.argv.at(-1);
const { MCP_CONFORMANCE_PROTOCOL_VERSION: version, MCP_CONFORMANCE_CONTEXT: contextJson = '{}' } =
  process.env;
const context = JSON.parse(contextJson);

/** What the user would type under the sign-in options. The suite looks for this document's address. */
const wish = {
  clientId: context.client_id,
  clientSecret: context.client_secret,
  grantType: context.name?.includes('client-credentials') ? 'client_credentials' : undefined,
  documentUrl: 'https://conformance-test.local/client-metadata.json',
};

const engine = createEngine({ networks: { direct: nodeNetwork() }, clock });

/** Signs in if the server wants that, unless the engine says that it would not help. */
async function answerRefusal(id) {
  const refusal = id && (await engine.signInView(id)).refusal;
  return Boolean(refusal) && !refusal.isFutile && signIn(engine, id, wish);
}

async function connect() {
  const result = await engine.connect(address, [], { protocol: 'mcp', version });
  if (result.connection) return result.connection;
  if (await answerRefusal(result.signIn)) return connect();
  throw new Error(result.diagnosis.title);
}

async function catalogOf(connection) {
  const catalog = await engine.wholeCatalog(connection.id);
  return (await answerRefusal(connection.signIn.id)) ? catalogOf(connection) : catalog;
}

/** Waits until the operation has ended or asks something, and says whether it asks. */
async function asks(id) {
  for (let seen = -1; ;) {
    seen = await engine.nextChange(seen);
    const { state, controls } = engine.cards(0, Infinity).cards.find((card) => card.id === id);
    if (controls.effects.approve || !isUnfinished(state)) return isUnfinished(state);
  }
}

/** Makes all the calls before it answers any question, to show that their rounds stay apart. */
async function callAll(connection, calls) {
  const ids = [];
  for (const [method, params] of calls) {
    let id;
    do await asks((id = await engine.request(connection.id, method, JSON.stringify(params))));
    while (await answerRefusal(connection.signIn.id));
    ids.push(id);
  }
  for (const id of ids) while (await asks(id)) engine.approve(id);
}

const SAMPLES = { number: 2, integer: 2, boolean: true, string: 'text' };

const argumentsFor = ({ properties = {}, required = [] } = {}) =>
  Object.fromEntries(required.map((name) => [name, SAMPLES[properties[name]?.type] ?? {}]));

try {
  const connection = await connect();
  const { tools, resources, prompts } = await catalogOf(connection);
  const toolCalls =
    context.toolCalls ?? tools.map(({ name, call }) => ({ name, arguments: argumentsFor(call?.schema) }));
  await callAll(connection, [
    ...toolCalls.map((params) => ['tools/call', params]),
    ...resources.map(({ definition }) => ['resources/read', { uri: definition.uri }]),
    ...prompts.map(({ name }) => ['prompts/get', { name }]),
  ]);
  await engine.disconnect(connection.id);
} catch (error) {
  console.error(error);
  process.exitCode = 1;
}
for (const { label, summary } of (await engine.rowWindow('', 0, 1000)).rows)
  console.log(`${label}  ${summary}`);
process.exit();
