import type { Diagnosis, Identity } from '../capture/records';
import { METHOD_NOT_FOUND } from '../framing/json-rpc';
import { Json } from '../json/json';
import { withMembers } from '../json/text';
import { asObject } from '../json/values';
import type { Message } from '../model/exchange';
import type { Operation } from '../model/operation';
import { oneLine } from '../model/phrases';
import type { Driver, Pilot } from '../net/driver';
import type { HttpRequest } from '../net/ports';
import { UsageError } from '../net/usage-error';
import { subjectOf } from './describe';
import { fetchList } from './fetch-list';
import { LISTS } from './lists';
import { McpPilot } from './pilot';
import type { Session } from './session';

export class McpDriver implements Driver {
  readonly identity: Identity;
  readonly #session: Session;
  readonly #capabilities: Json;
  readonly #warning: Diagnosis | undefined;
  readonly #pilots = new Map<Operation, McpPilot>();

  constructor(session: Session, serverInfo: Json, capabilities: Json, warning?: Diagnosis) {
    const { line } = session;
    const name = oneLine(serverInfo.get('name').string || line.address.host);
    this.identity = { protocol: 'mcp', version: session.revision!, transport: 'streamable-http', name };
    this.#session = session;
    this.#capabilities = capabilities;
    this.#warning = warning;
  }

  async start(): Promise<void> {
    const session = this.#session;
    session.line.onMessage = (message) => this.#receive(message);
    if (this.#warning) session.line.warn(this.#warning);
    // A server that forgot to declare its tools usually has some all the same.
    const lists = LISTS.filter(({ kind }) => kind === 'tools' || this.#capabilities.get(kind).exists);
    const fetching = lists.map((list) => fetchList(session, list, this.#capabilities.get(list.kind).exists));
    const problem = (await Promise.all(fetching)).find(Boolean);
    if (problem) session.line.warn(problem);
    // After the lists, since a server that handles one request at a time would never get to them.
    if (session.sessionId !== undefined) session.listen();
  }

  /** How a tool is called depends on its definition: its mirrored headers, and whether it runs as a task. */
  needsCatalog(method: string, params = '{}'): boolean {
    return method === 'tools/call' && !this.#session.tool(Json.parse(params).get('name').string);
  }

  request(method: string, params: string | undefined): Operation {
    const subject = params && subjectOf(Json.parse(params));
    const operation = this.#session.line.beginOperation(method, subject || method);
    this.#pilotOf(operation).start(this.#asTaskIfRequired(method, params));
    return operation;
  }

  message(): Operation {
    throw new UsageError('An MCP server takes requests, not messages. Call one of its tools.');
  }

  preview(method: string, params: string | undefined): HttpRequest {
    return this.#session.line.complete(
      this.#session.prepare(method, this.#asTaskIfRequired(method, params), true),
    );
  }

  pilot(operation: Operation): Pilot | undefined {
    return this.#pilots.get(operation);
  }

  farewell(): void {
    this.#session.end();
  }

  /** In 2025-11-25 the caller decides whether a call is a task, and some tools run no other way. */
  #asTaskIfRequired(method: string, params: string | undefined): string | undefined {
    if (method !== 'tools/call' || params === undefined || this.#session.isModern) return params;
    const json = Json.parse(params);
    const { execution } = asObject(this.#session.tool(json.get('name').string)?.definition);
    const isRequired = asObject(execution).taskSupport === 'required';
    return isRequired && !json.get('task').exists ? withMembers(params, { task: '{}' }) : params;
  }

  #receive({ envelope, call }: Message): void {
    if (envelope.type !== 'request') return;
    const { id, method } = envelope;
    const operation = call?.operation;
    const cause = { operation: operation?.id };
    if (method === 'elicitation/create' && operation)
      this.#pilotOf(operation).serverRequests.set(id.text, id);
    else if (method === 'ping') this.#session.respond(id, 'result', '{}', cause);
    else {
      const error = { code: METHOD_NOT_FOUND, message: `Wirelens does not offer ${oneLine(method)}` };
      this.#session.respond(id, 'error', JSON.stringify(error), cause);
    }
  }

  #pilotOf(operation: Operation): McpPilot {
    const pilot = this.#pilots.get(operation) ?? new McpPilot(this.#session, operation);
    this.#pilots.set(operation, pilot);
    return pilot;
  }
}
