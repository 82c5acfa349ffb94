/** The host's side of MCP Apps: it answers one app, and passes on to the server what the user allows. */
import {
  type Envelope,
  INTERNAL_ERROR,
  INVALID_PARAMS,
  METHOD_NOT_FOUND,
  notificationText,
  readEnvelope,
  requestText,
  responseText,
} from '../../framing/json-rpc';
import { Json } from '../../json/json';
import { pathText } from '../../json/path';
import { withMembers } from '../../json/text';
import { isObject } from '../../json/values';
import type { CatalogItem } from '../../model/catalog';
import { quoted } from '../../model/phrases';
import { httpUrl } from '../../net/address';
import { randomId } from '../../net/random-id';
import { CLIENT_INFO } from '../revisions';
import { type Approval, Approvals } from './approvals';
import type { AppResource } from './resource';
import { type ReportApp, RULES } from './rules';
import { uiMetaOf } from './tool-meta';

export const DISPLAY_MODES = ['inline', 'fullscreen', 'pip'] as const;

export type DisplayMode = (typeof DISPLAY_MODES)[number];

/** The part of the specification's host context that the page decides. */
export type HostContext = { displayMode: DisplayMode } & Record<string, unknown>;

/** JSON text: a result, or a JSON-RPC error. */
export type Outcome = ['result' | 'error', string];

export interface HostServices {
  origins: AppResource['origins'];
  /** The call whose result the app shows. `ended` resolves to its result, or to why it has none. */
  call: { tool: CatalogItem; input: string; ended: Promise<{ result: string } | { reason: string }> };
  tools(): CatalogItem[];
  /** Runs a request on the server, as an operation. */
  forward(method: string, params: string, withdrawn: AbortSignal): Promise<Outcome>;
  post(text: string): void;
  openLink(url: string): void;
  report: ReportApp;
  onChange(this: void): void;
}

const VERSION = '2026-01-26';
const DENIED = -32000;
const TEARDOWN_ID = 1;

class Refusal extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

function isVisibleToApps(tool: CatalogItem): boolean {
  const { visibility } = uiMetaOf(tool);
  return visibility === undefined || (Array.isArray(visibility) && visibility.includes('app'));
}

export class AppHost {
  readonly approvals: Approvals;
  /** Those that the app has declared, or else all. */
  modes: readonly DisplayMode[] = DISPLAY_MODES;
  /** The height that the app has asked for. */
  height: number | undefined;
  wantsToClose = false;
  /** The app has finished its handshake, and may be sent notifications. */
  isInitialized = false;
  context: HostContext;
  readonly #services: HostServices;
  /** The app's open requests, by the text of their id. */
  readonly #open = new Map<string, AbortController>();
  /** What the app has been told of `context`. */
  #toldContext: HostContext | undefined;
  #onTornDown: (() => void) | undefined;

  constructor(services: HostServices, context: HostContext) {
    this.#services = services;
    this.context = context;
    this.approvals = new Approvals(services.onChange);
  }

  receive(text: string): void {
    const json = Json.tryParse(text);
    const envelope = json && readEnvelope(json);
    if (!envelope || json.get('jsonrpc').value !== '2.0')
      this.#services.report(RULES.shape, 'The app posted something that is not a JSON-RPC 2.0 message.');
    if (envelope?.type === 'request') void this.#answer(envelope);
    else if (envelope?.type === 'notification') this.#notice(envelope);
    else if (envelope?.id.value === TEARDOWN_ID) this.#onTornDown?.();
  }

  changeContext(changes: Partial<HostContext>): void {
    this.context = { ...this.context, ...changes };
    this.#services.onChange();
    const told = this.#toldContext;
    if (!this.isInitialized || !told) return;
    const news = Object.entries(this.context).filter(
      ([key, value]) => JSON.stringify(value) !== JSON.stringify(told[key]),
    );
    this.#toldContext = this.context;
    if (news.length > 0) this.#notify('host-context-changed', JSON.stringify(Object.fromEntries(news)));
  }

  /** Resolves once the app has had its say. */
  async tearDown(): Promise<void> {
    if (!this.isInitialized) return;
    this.#services.post(requestText(TEARDOWN_ID, 'ui/resource-teardown', '{}'));
    await new Promise<void>((resolve) => (this.#onTornDown = resolve));
  }

  /** Nothing that waits for the user is sent after this, and the app's running calls are cancelled. */
  close(): void {
    for (const request of this.#open.values()) request.abort();
  }

  #notify(name: string, params: string): void {
    this.#services.post(notificationText(`ui/notifications/${name}`, params));
  }

  #notice({ method, params }: Extract<Envelope, { type: 'notification' }>): void {
    if (method === 'ui/notifications/initialized' && !this.isInitialized) void this.#showCall();
    if (method === 'ui/notifications/size-changed') this.height = params.get('height').number ?? this.height;
    if (method === 'ui/notifications/request-teardown') this.wantsToClose = true;
    if (method === 'notifications/cancelled') this.#open.get(params.get('requestId').text)?.abort();
    this.#services.onChange();
  }

  async #showCall(): Promise<void> {
    const { input, ended } = this.#services.call;
    this.isInitialized = true;
    this.changeContext({});
    this.#notify('tool-input', withMembers('{}', { arguments: input }));
    const end = await ended;
    if ('result' in end) this.#notify('tool-result', end.result);
    else this.#notify('tool-cancelled', JSON.stringify(end));
  }

  async #answer({ id, method, params }: Extract<Envelope, { type: 'request' }>): Promise<void> {
    const request = new AbortController();
    // An id that is used twice must not leave its first request beyond the reach of `close`.
    const key = this.#open.has(id.text) ? `${id.text} ${randomId()}` : id.text;
    this.#open.set(key, request);
    const outcome = await this.#handle(method, params, request.signal).catch((error: Error): Outcome => [
      'error',
      JSON.stringify({
        code: error instanceof Refusal ? error.code : INTERNAL_ERROR,
        message: error.message,
      }),
    ]);
    this.#open.delete(key);
    if (!request.signal.aborted) this.#services.post(responseText(id.text, ...outcome));
  }

  async #handle(method: string, params: Json, withdrawn: AbortSignal): Promise<Outcome> {
    const services = this.#services;
    const done = (result: object = {}): Outcome => ['result', JSON.stringify(result)];
    if (method === 'ui/initialize') return done(this.#initialize(params));
    if (method === 'ping') return done();
    if (!this.isInitialized)
      services.report(
        RULES.early,
        `The app sent ${quoted(method)} before its handshake had ended.`,
        'method',
      );
    switch (method) {
      case 'tools/call':
        return this.#callTool(params, withdrawn);
      case 'tools/list':
        return done({
          tools: services
            .tools()
            .filter(isVisibleToApps)
            .map(({ definition }) => definition),
        });
      case 'resources/read':
        return services.forward(method, JSON.stringify({ uri: this.#text(params.get('uri')) }), withdrawn);
      case 'resources/list':
      case 'resources/templates/list':
        return services.forward(method, JSON.stringify({ cursor: params.get('cursor').string }), withdrawn);
      case 'ui/open-link': {
        const url = httpUrl(this.#text(params.get('url')));
        if (!url) throw new Refusal(DENIED, 'Only an http or https link can be opened.');
        await this.#approve({ kind: 'link', scope: url.origin, detail: url.href }, withdrawn);
        services.openLink(url.href);
        return done();
      }
      case 'ui/message':
        this.#require(params.get('content'), params.get('content').exists);
        await this.#approve({ kind: 'message', scope: '', detail: params.get('content').text }, withdrawn);
        return done();
      case 'ui/update-model-context':
        return done();
      case 'ui/request-display-mode':
        return done({ mode: this.#requestMode(this.#text(params.get('mode'))) });
      default:
        services.report(
          RULES.notOffered,
          `The app asked for ${quoted(method)}, which was not offered.`,
          'method',
        );
        throw new Refusal(METHOD_NOT_FOUND, 'This host does not offer that method.');
    }
  }

  #initialize(params: Json): object {
    const { report, origins, call } = this.#services;
    for (const member of ['appInfo', 'appCapabilities', 'protocolVersion'])
      if (!params.get(member).exists)
        report(RULES.shape, `ui/initialize lacks ${member}.`, `params.${member}`);
    const declared = params.get('appCapabilities').get('availableDisplayModes');
    const modes = DISPLAY_MODES.filter((mode) => declared.strings.includes(mode));
    if (modes.length > 0) this.modes = modes;
    if (!this.modes.includes(this.context.displayMode)) this.changeContext({ displayMode: this.modes[0]! });
    this.#toldContext = this.context;
    const content = { text: {}, image: {}, audio: {}, resource: {}, resourceLink: {} };
    return {
      protocolVersion: VERSION,
      hostInfo: CLIENT_INFO,
      hostCapabilities: {
        serverTools: {},
        serverResources: {},
        openLinks: {},
        logging: {},
        message: content,
        updateModelContext: { ...content, structuredContent: {} },
        sandbox: { permissions: {}, csp: origins },
      },
      hostContext: {
        ...this.context,
        availableDisplayModes: DISPLAY_MODES,
        toolInfo: { tool: call.tool.definition },
      },
    };
  }

  #requestMode(wanted: string): DisplayMode {
    const displayMode = this.modes.find((mode) => mode === wanted);
    if (displayMode) this.changeContext({ displayMode });
    else this.#services.report(RULES.displayMode, `The app asked for ${quoted(wanted)}.`, 'params.mode');
    return this.context.displayMode;
  }

  async #callTool(params: Json, withdrawn: AbortSignal): Promise<Outcome> {
    const services = this.#services;
    const [name, values] = [this.#text(params.get('name')), params.get('arguments')];
    this.#require(values, !values.exists || isObject(values.value));
    function visibleTool(): CatalogItem {
      const tool = services.tools().find((listed) => listed.name === name);
      if (tool && isVisibleToApps(tool)) return tool;
      const message = `${quoted(name)} is ${tool ? 'not visible to apps' : 'not a tool that the server lists'}.`;
      services.report(RULES.hiddenTool, message, 'params.name');
      throw new Refusal(INVALID_PARAMS, message);
    }
    const isDestructive = visibleTool().effect === 'destructive';
    const detail = values.exists ? values.text : '{}';
    await this.#approve({ kind: 'call', scope: name, detail, isDestructive }, withdrawn);
    // The server may have changed its list while the user thought.
    visibleTool();
    // Only what the user saw is sent, so an app cannot answer a question or set `_meta` in the user's name.
    return services.forward(
      'tools/call',
      withMembers(JSON.stringify({ name }), { arguments: detail }),
      withdrawn,
    );
  }

  async #approve(request: Omit<Approval, 'id'>, withdrawn: AbortSignal): Promise<void> {
    const isAllowed = await this.approvals.ask(request, withdrawn);
    if (!isAllowed || withdrawn.aborted)
      throw new Refusal(DENIED, `The user did not allow this ${request.kind}.`);
  }

  #require(member: Json, isRight: boolean): void {
    if (isRight) return;
    const path = pathText(member.path);
    this.#services.report(RULES.shape, `${path} is missing, or has the wrong type.`, path);
    throw new Refusal(INVALID_PARAMS, `${path} is missing, or has the wrong type.`);
  }

  #text(member: Json): string {
    this.#require(member, member.string !== undefined);
    return member.string!;
  }
}
