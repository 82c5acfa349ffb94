import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { decodeUtf8, encodeUtf8, toBytes } from '../../core/framing/bytes';
import { Hub } from '../../core/intercept/hub';
import { answerForHub } from '../../core/intercept/remote-hub';
import type { HttpRequest, HttpResponse, Network } from '../../core/net/ports';
import { UsageError } from '../../core/net/usage-error';
import {
  CREATE_PROJECT,
  FILE_URL,
  INTERCEPT_URL,
  PROJECT_URL,
  RELAY_PATH,
  RELAY_PROTOCOL,
  TAP_URL,
  type FeedRequest,
  type TapNews,
} from '../../core/relay/messages';
import { fileResponse, type CaptureFile } from '../inputs/files';
import type { Named } from '../inputs/targets';
import type { GateFile } from '../link/gate-file';
import type { Dialer } from '../network/dial/dialer';
import { nodeNetwork } from '../network/node-network';
import { whyNotPaired } from './guard';
import { refuse } from './listen';
import type { ProjectHost } from './project-host';
import { RelaySession, streamedResponse } from './relay-session';
import { Site } from './site';
import { feedOf } from './taps/feed';
import { TapList } from './taps/tap-list';
import { Tickets } from './taps/tickets';
import { Webhooks } from './webhooks';

/** What the command line named, and so what a page may use. */
interface Resources extends Partial<Named> {
  dialer?: Dialer;
  /** For a tap that goes on with the page of another. */
  token?: string | undefined;
  /** Without it, the destructive gate starts off, and the choice ends with this process. */
  gate?: GateFile | undefined;
  files?: CaptureFile[];
  watching?: string[] | undefined;
  project?: ProjectHost | undefined;
  /** For a companion that found no wirelens.json. */
  newProject?: { path: string; create(): Promise<ProjectHost> } | undefined;
}

function textResponse(text: string): HttpResponse {
  const pieces = [{ bytes: encodeUtf8(text) }];
  return { head: { status: 200, statusText: 'OK', headers: [] }, read: async () => pieces.pop() ?? {} };
}

/** Gives a page what a browser lacks: a relay without CORS, stdio servers, webhooks, local files and the taps' logs. */
export class Companion {
  readonly webhooks = new Webhooks();
  readonly site = new Site();
  readonly hub: Hub;
  /** Each page has a process or a connection of its own. */
  readonly pages = new Set<RelaySession>();
  readonly taps: TapList;
  readonly tickets: Tickets;
  readonly #token: string;
  #port: number | undefined;
  #movedTo: string | undefined;
  readonly #sockets = new WebSocketServer({
    noServer: true,
    maxPayload: 0,
    handleProtocols: () => RELAY_PROTOCOL,
  });
  readonly #resources: Resources;
  readonly #stopWatchingGate: (() => void) | undefined;

  constructor(resources: Resources = {}) {
    this.#resources = resources;
    this.#token = resources.token ?? randomBytes(24).toString('base64url');
    this.tickets = new Tickets(this.#token);
    this.hub = new Hub(resources.gate);
    this.taps = new TapList(this.hub, () => this.#announceTaps());
    this.#stopWatchingGate = resources.gate?.watch(() => this.hub.republish());
  }

  /** The token goes in the fragment, which a browser never sends to a server. */
  pageUrl(base: string): string {
    return new URL(`#token=${this.#token}`, base).href;
  }

  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    if (request.url !== RELAY_PATH) return refuse(socket, 404, 'No such socket.');
    const refusal = whyNotPaired(request.headers, this.#token);
    if (refusal) return refuse(socket, 403, refusal);
    const { targets = [], skipped, files = [], watching, project, newProject } = this.#resources;
    this.#port = request.socket.localPort;
    const hello = {
      targets,
      skipped,
      watching,
      project: project?.hello,
      newProject: project ? undefined : newProject?.path,
      files: files.map(({ name, size }, index) => ({ index, name, size })),
      ...this.#tapNews,
    };
    const network = this.#networkFor(`http://127.0.0.1:${this.#port}`);
    this.#sockets.handleUpgrade(request, socket, head, (page) => {
      const session = new RelaySession(page, network, hello);
      this.pages.add(session);
      page.on('close', () => this.pages.delete(session));
    });
  }

  close(): void {
    this.tickets.secret = undefined;
    this.#stopWatchingGate?.();
    for (const page of this.#sockets.clients) page.terminate();
  }

  feed({ body }: HttpRequest, signal: AbortSignal): HttpResponse {
    const request = JSON.parse(decodeUtf8(toBytes(body)) || '{}') as FeedRequest;
    return streamedResponse(feedOf(this.taps, request, signal));
  }

  /** Resolves once every page has been sent the taps' last rows, or has left. */
  async endFeeds(): Promise<void> {
    this.taps.close();
    for (let version = -1; this.taps.readers.size > 0;) version = await this.taps.changes.after(version);
  }

  /** Closes each page's socket once the page has read all that was sent, as `close` does not. */
  async sendOffPages(): Promise<void> {
    const pages = [...this.#sockets.clients];
    await Promise.all(pages.map((page) => new Promise((resolve) => page.once('close', resolve).close())));
  }

  /** Tells the pages where the taps are shown now, if not here. */
  pointTo(page: string | undefined): void {
    this.#movedTo = page;
    if (page !== undefined) this.hub.forgetRules();
    this.#announceTaps();
  }

  get #tapNews(): TapNews {
    const taps = this.taps.listings;
    return {
      taps,
      ticket: taps.length > 0 ? this.tickets.issue(this.#port) : undefined,
      movedTo: this.#movedTo,
    };
  }

  #announceTaps(): void {
    for (const page of this.pages) page.announceTaps(this.#tapNews);
  }

  async #answerProject(request: string): Promise<string> {
    const resources = this.#resources;
    const isCreating = request === JSON.stringify(CREATE_PROJECT);
    if (isCreating) resources.project ??= await resources.newProject?.create();
    const { project, targets } = resources;
    if (!project) throw new UsageError('The companion has no wirelens.json.');
    return isCreating
      ? JSON.stringify({ result: { project: project.hello, targets } })
      : project.answer(request);
  }

  /** Each page gets its own network, and with it its own list of trusted origins. */
  #networkFor(ownOrigin: string): Network {
    const { commands, dialer, helpers, files } = this.#resources;
    const network = nodeNetwork({
      commands,
      dialer,
      listenForPushes: (signal) => this.webhooks.listen(ownOrigin, signal),
    });
    return {
      ...network,
      send: async (request, signal) => {
        const file = files?.find((_, index) => request.url === `${FILE_URL}${index}`);
        if (file) return fileResponse(file, signal);
        if (request.url === PROJECT_URL)
          return textResponse(await this.#answerProject(decodeUtf8(toBytes(request.body))));
        if (request.url === INTERCEPT_URL)
          return textResponse(await answerForHub(this.hub, decodeUtf8(toBytes(request.body))));
        const helper = helpers?.get(request.url);
        if (helper)
          return { head: { status: 200, statusText: 'OK', headers: await helper() }, read: async () => ({}) };
        if (request.url === TAP_URL) return this.feed(request, signal);
        return (this.taps.networkFor(request) ?? network).send(request, signal);
      },
    };
  }
}
