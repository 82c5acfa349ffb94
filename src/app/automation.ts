import type { Transport } from '../core/capture/records';
import type { ConnectionView } from '../core/engine/connections/view';
import { asObject } from '../core/json/values';
import type { CatalogItem } from '../core/model/catalog';
import type { Input } from '../core/net/client/driver';
import { textDraft } from '../core/net/client/message-draft';
import { openFile } from '../state/captures';
import { connect, disconnect, restart, whenReady } from '../state/connections/connect';
import { showSkipped } from '../state/connections/join-companion';
import { readUsable } from '../state/connections/read-address';
import { startTask } from '../state/conversation';
import { getMuted } from '../state/drafts/muting';
import { engine, workspace } from '../state/engine/client';
import { readCatalog } from '../state/engine/read-catalog';
import type { Connection, ConnectOptions, Wirelens } from './automation-types';
import { showSent } from './show-sent';

/** The published types can import nothing, so this fails to compile when they lack a transport that can be pinned. */
type Published<Name extends ConnectOptions['transport']> = Name | undefined;

const inputFrom = (value: object | string): Input =>
  typeof value === 'string' ? { type: 'text', text: value } : { type: 'json', text: JSON.stringify(value) };

const definitions = (items: CatalogItem[]): { name: string }[] =>
  items.map(({ name, definition }) => ({ ...asObject(definition), name }));

function publicConnection({ id, identity, route }: ConnectionView): Connection {
  const { protocol, version, transport } = identity!;
  return { id, protocol, version, transport, route };
}

/** `window.wirelens`: the engine calls that the screen makes too, under the names that scripts rely on. */
const methods: Wirelens = {
  async connect(text, { headers = {}, route, capabilities, trust, ...more } = {}) {
    const { protocol, version, subprotocol } = more;
    const transport: Published<Exclude<Transport, 'stdio'>> = more.transport;
    const pins = {
      protocol,
      version,
      transport,
      subprotocol,
      route: route === 'auto' ? undefined : route,
      trustedOrigins: trust,
      capabilities: capabilities && JSON.stringify(capabilities),
    };
    const { targets, skipped } = await readUsable(text, Object.entries(headers));
    showSkipped(skipped);
    const { address, headers: merged, oauth } = targets[0]!;
    const connection = await connect({ address, headers: merged, oauth, pins });
    return { ...publicConnection(connection), ...(skipped.length > 0 && { skipped }) };
  },
  connections: async () =>
    (await engine.connections())
      .filter(({ phase, identity }) => phase === 'connected' && identity)
      .map(publicConnection),
  disconnect,
  async restart(connection) {
    await restart(connection);
    await readCatalog(connection, true);
  },
  async catalog(connection) {
    const { tools, resources, templates, prompts, skills } = await readCatalog(connection, true);
    return {
      tools: definitions(tools),
      resources: definitions(resources),
      templates: definitions(templates),
      prompts: definitions(prompts),
      skills: definitions(skills),
    };
  },
  request: (connection, method, params) =>
    showSent(engine.request(connection, method, params === undefined ? undefined : inputFrom(params).text)),
  message: (connection, text) => showSent(startTask(connection, textDraft(text))),
  cancel: (operation) => engine.cancel(operation),
  approve: (operation, answer) =>
    engine.approve(operation, answer === undefined ? undefined : inputFrom(answer)),
  decline: (operation) => engine.decline(operation),
  steer: (operation, input) => engine.steer(operation, inputFrom(input)),
  intercept: (filter, action, options) => engine.intercept(filter, action, options?.times),
  removeIntercept: (rule) => engine.removeIntercept(rule),
  held: () => engine.held(),
  release: (held, how) => engine.release(held, how),
  operations: () => engine.operations(),
  rows: (query) => engine.rows(query),
  findings: () => engine.allFindings(),
  async audit(connection, { secondHeaders = {}, ...options } = {}) {
    await engine.audit(connection, { ...options, secondHeaders: Object.entries(secondHeaders) });
  },
  async report(format) {
    const [{ reportText }, { withoutMuted }] = await Promise.all([
      import('../core/formats/report/write'),
      import('../core/audit/report'),
    ]);
    return reportText(withoutMuted(await engine.report(), getMuted()), format);
  },
  save: (format, options) => workspace.save({ ...options, format }),
  open: openFile,
  mock: async (file, { pace } = {}) =>
    (await import('../state/mocks/actions')).serveMock(file, pace === 'recorded' ? pace : undefined),
};

/** Each method first waits for start-up, since a script may run before the page has restored its capture. */
export const automation = Object.fromEntries(
  Object.entries(methods).map(([name, method]: [string, (...args: unknown[]) => unknown]) => [
    name,
    (...args: unknown[]) => whenReady().then(() => method(...args)),
  ]),
) as unknown as Wirelens;
