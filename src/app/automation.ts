import { asObject } from '../core/json/values';
import type { CatalogItem } from '../core/model/catalog';
import type { Input } from '../core/net/driver';
import { textDraft } from '../core/net/message-draft';
import { connect } from '../state/connect';
import { engine } from '../state/engine';
import type { Wirelens } from './automation-types';

const inputFrom = (value: object | string): Input =>
  typeof value === 'string' ? { type: 'text', text: value } : { type: 'json', text: JSON.stringify(value) };

const definitions = (items: CatalogItem[]): { name: string }[] =>
  items.map(({ name, definition }) => ({ ...asObject(definition), name }));

/** The screen's own commands and queries, under the names that scripts rely on. */
export const automation: Wirelens = {
  async connect(address, options) {
    const { id, identity, route } = await connect(address, Object.entries(options?.headers ?? {}));
    const { protocol, version, transport } = identity!;
    return { id, protocol, version, transport, route };
  },
  disconnect: (connection) => engine.disconnect(connection),
  async catalog(connection) {
    const { tools, resources, prompts, skills } = await engine.wholeCatalog(connection);
    return {
      tools: definitions(tools),
      resources: definitions(resources),
      prompts: definitions(prompts),
      skills: definitions(skills),
    };
  },
  request: (connection, method, params) =>
    engine.request(connection, method, params === undefined ? undefined : inputFrom(params).text),
  message: (connection, text) => engine.message(connection, textDraft(text)),
  cancel: (operation) => engine.cancel(operation),
  approve: (operation, answer) =>
    engine.approve(operation, answer === undefined ? undefined : inputFrom(answer)),
  decline: (operation) => engine.decline(operation),
  steer: (operation, input) => engine.steer(operation, inputFrom(input)),
  operations: () => engine.operations(),
  rows: (query) => engine.rows(query),
};
