/** One run of an app. It has a connection of its own, whose one channel carries what app and host say. */
import { encodeUtf8 } from '../../framing/bytes';
import { errorText } from '../../framing/json-rpc';
import { Json } from '../../json/json';
import type { Approval, Decision } from '../../mcp/apps/approvals';
import { AppHost, type DisplayMode, type HostContext } from '../../mcp/apps/host';
import type { AppResource, Purpose } from '../../mcp/apps/resource';
import { type ReportApp, RULES } from '../../mcp/apps/rules';
import type { CatalogItem } from '../../model/catalog';
import type { Operation } from '../../model/operations/operation';
import { clip, oneLine } from '../../model/phrases';
import { Changes } from '../changes';
import { connectionOf, type EngineContext } from '../context';
import { outcomeOf, startOperation } from './calls';

export type { Approval, Decision, DisplayMode, HostContext, Purpose };

export interface AppOffer extends AppResource {
  run: number;
  operation: string;
  uri: string;
}

/** What the sandbox tells the page. */
export interface SandboxEvent {
  type: 'message' | 'console' | 'blocked' | 'ended';
  text: string;
}

export type AppInput =
  | SandboxEvent
  | { type: 'start'; context: HostContext }
  | { type: 'context'; changes: Partial<HostContext> }
  | { type: 'decide'; approval: number; decision: Decision }
  | { type: 'stop' };

export interface AppView {
  displayMode: DisplayMode;
  modes: readonly DisplayMode[];
  height: number | undefined;
  isInitialized: boolean;
  waiting: Approval[];
  /** Why it has ended, if it has. */
  ending: string | undefined;
}

export interface AppUpdate {
  view: AppView;
  /** For the page to post to the app, and to open. */
  messages: string[];
  links: string[];
}

interface App {
  operation: Operation;
  tool: CatalogItem;
  uri: string;
  resource: AppResource;
}

const TEARDOWN_MS = 1000;
const CONSOLE_CHARACTERS = 10_000;

export const reporterOn =
  ({ recorder }: EngineContext, exchange: number): ReportApp =>
  ({ id: rule, level, fix, spec, caveat }, message, path = '') =>
    recorder.record({
      type: 'finding',
      exchange,
      rule,
      level,
      side: 'server',
      message: caveat ? `${message} ${caveat}` : message,
      fix,
      spec,
      path,
    });

export class AppRun {
  readonly offer: AppOffer;
  readonly #context: EngineContext;
  readonly #app: App;
  readonly #changes = new Changes();
  /** The channel's exchange, whose number also tells this run from others. */
  readonly #channel: number;
  readonly #report: ReportApp;
  #connection = '';
  #host: AppHost | undefined;
  #unsent: Omit<AppUpdate, 'view'> = { messages: [], links: [] };
  #seenVersion = 0;
  #ending: string | undefined;
  #isStopping = false;

  constructor(context: EngineContext, app: App) {
    this.#context = context;
    this.#app = app;
    this.#channel = context.recorder.next('exchange');
    this.#report = reporterOn(context, this.#channel);
    this.offer = { ...app.resource, run: this.#channel, operation: app.operation.id, uri: app.uri };
  }

  take(input: AppInput): void {
    const host = this.#host;
    if (this.#ending !== undefined) return;
    if (input.type === 'start' && !host) return this.#start(input.context);
    if (input.type === 'ended') return this.#end(input.text);
    if (!host) return;
    if (input.type === 'context') host.changeContext(input.changes);
    else if (input.type === 'decide') host.approvals.decide(input.approval, input.decision);
    else if (input.type === 'stop') void this.#stop(host, 'You stopped it.');
    else if (input.type !== 'start') this.#receive(host, input);
  }

  async nextUpdate(): Promise<AppUpdate | undefined> {
    this.#seenVersion = await this.#changes.after(this.#seenVersion);
    if (!this.#host) return undefined;
    const { context, modes, height, isInitialized, approvals } = this.#host;
    const view = {
      displayMode: context.displayMode,
      modes,
      height,
      isInitialized,
      waiting: approvals.waiting,
    };
    const update = { ...this.#unsent, view: { ...view, ending: this.#ending } };
    this.#unsent = { messages: [], links: [] };
    return update;
  }

  #start(hostContext: HostContext): void {
    const context = this.#context;
    const { recorder, model } = context;
    const { operation, tool, resource } = this.#app;
    const server = connectionOf(context, operation.connection);
    const connection = (this.#connection = `c${recorder.next('connection')}`);
    const { address } = server.record;
    recorder.record({
      type: 'connection',
      connection,
      address,
      appOf: server.id,
      route: 'direct',
      blindSpots: [],
    });
    recorder.record({ ...this.#request(), exchange: this.#channel, method: 'RUN', channel: 'app' });
    recorder.record({
      type: 'response',
      exchange: this.#channel,
      status: 200,
      statusText: tool.name,
      headers: [['Content-Security-Policy', resource.policy]],
    });

    // A steer sends the call again, with other arguments.
    const latestInput = (): string =>
      model.rows.calls
        .values()
        .findLast((sent) => sent.operation === operation && sent.method === 'tools/call')
        ?.params.get('arguments').text || '{}';
    const input = latestInput();
    const ended = outcomeOf(context, operation).then(([kind, text]) => {
      if (latestInput() !== input) return { reason: 'The call was sent again with other arguments.' };
      return kind === 'result' ? { result: text } : { reason: errorText(Json.parse(text)) };
    });
    const onChange = (): void => this.#changes.announce();
    this.#host = new AppHost(
      {
        origins: resource.origins,
        call: { tool, input, ended },
        tools: () => server.catalog.tools,
        forward: async (method, params, withdrawn) =>
          outcomeOf(context, await startOperation(context, server.id, [method, params], withdrawn)),
        post: (text) => this.#post(text),
        openLink: (url) => (this.#unsent.links.push(url), onChange()),
        report: this.#report,
        onChange,
      },
      hostContext,
    );
    onChange();
  }

  #request(): { type: 'request'; connection: string; cause: object; url: string; headers: [] } {
    const { uri } = this.#app;
    const url = URL.canParse(uri) ? uri : `ui:${encodeURIComponent(uri)}`;
    return { type: 'request', connection: this.#connection, cause: {}, url, headers: [] };
  }

  #post(text: string): void {
    if (this.#ending !== undefined) return;
    const { recorder } = this.#context;
    const exchange = recorder.next('exchange');
    recorder.record(
      { ...this.#request(), exchange, method: 'SEND', carrier: this.#channel },
      encodeUtf8(text),
    );
    this.#unsent.messages.push(text);
    this.#changes.announce();
  }

  #receive(host: AppHost, { type, text }: SandboxEvent): void {
    const { recorder } = this.#context;
    if (recorder.isFull) return this.#end('The capture is full.');
    const chunk = { type: 'chunk', exchange: this.#channel } as const;
    if (type === 'message') {
      recorder.record(chunk, encodeUtf8(text));
      host.receive(text);
      if (host.wantsToClose) void this.#stop(host, 'It asked to be closed.');
      return;
    }
    const line =
      type === 'blocked' ? `Blocked by its policy: ${oneLine(text, 500)}` : clip(text, CONSOLE_CHARACTERS);
    recorder.record({ ...chunk, isStderr: true }, encodeUtf8(`${line}\n`));
    // Libraries such as Zod try eval, and do without it.
    if (type === 'blocked' && !text.endsWith(' eval')) this.#report(RULES.blocked, `${line}.`);
  }

  async #stop(host: AppHost, reason: string): Promise<void> {
    if (this.#isStopping) return;
    this.#isStopping = true;
    const { clock } = this.#context.recorder;
    await Promise.race([host.tearDown(), new Promise<void>((resolve) => clock.after(TEARDOWN_MS, resolve))]);
    this.#end(reason);
  }

  #end(reason: string): void {
    if (this.#ending !== undefined) return;
    this.#ending = reason;
    this.#changes.announce();
    if (!this.#host) return;
    this.#host.close();
    this.#context.recorder.record({ type: 'close', exchange: this.#channel, by: 'client', reason });
  }
}
