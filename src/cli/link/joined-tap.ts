/** Keeps a tap in the user's one page, as the host's guest or as the host, for as long as the tap runs. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { WebSocket } from 'ws';
import { Changes } from '../../core/engine/changes';
import type { HeldMessage } from '../../core/intercept/api';
import { oneLine } from '../../core/model/phrases';
import type { LocalTap, TapList } from '../companion/taps/tap-list';
import { plainReason } from '../errors';
import type { PageOptions } from '../options';
import type { LogFile } from '../tap/log-file';
import { tell } from '../terminal';
import { callsOver, type HandoverCalls } from './calls';
import { Election } from './election';
import { GateFile } from './gate-file';
import type { HostFile } from './host-file';
import { offerTap, type Offer } from './offer-tap';
import { inheritPage, serveOwnPage, type OwnPage, type OwnPageOptions } from './own-page';
import { endsWithin } from './patience';
import { closed, isAnotherReleaseRunning, reach, type Listener, type Reached } from './socket';

/** How long the tap's address waits for a host to answer. */
const SILENT_HOST_MS = 1500;
/** How long the host, or an open page, gets to read the last of the log. */
const HANDOVER_MS = 2000;
/** How long a host that is ending waits for the last rows of its guests. */
const LINGER_MS = 250;
/** How long the last host's open page takes to find the next. */
const RESUME_MS = 500;

export interface TapPage {
  /** The lines that say where the page is. They come once the tap is in it, with its rules. */
  whereToLook: Promise<string>;
  /** Call it once the log has ended. It waits briefly for the last rows to be taken. */
  leave(): Promise<void>;
}

/** A tap that neither joins nor is joined. */
export async function serveAlone(tap: LocalTap, options: PageOptions): Promise<TapPage> {
  const page = await serveOwnPage(options);
  page.companion.taps.add(tap);
  return { whereToLook: Promise.resolve(page.directions), leave: () => closeOnceRead(page) };
}

async function closeOnceRead({ companion, close }: OwnPage): Promise<void> {
  await Promise.all([endsWithin(HANDOVER_MS, companion.endFeeds()), companion.site.cached()]);
  await close();
}

export class JoinedTap implements TapPage {
  readonly whereToLook: Promise<string>;
  readonly #tap: LocalTap;
  readonly #options: OwnPageOptions;
  readonly #election = new Election();
  #onFirstAddress!: (lines: string) => void;
  #address: string | undefined;
  /** Once served it stays, to point the way to a companion on another port. */
  #page: OwnPage | undefined;
  #listener: Listener | undefined;
  #host: Reached | undefined;
  #offer: Offer | undefined;
  #onSteppedDown: (() => void) | undefined;
  /** The logs of taps that ended while we were their host, until another has them. */
  #endedLogs: LogFile[] = [];
  /** Goes up each time that the tap has found a host. */
  readonly #placings = new Changes();
  #inheritedAt = -Infinity;
  #hasLeft = false;

  constructor(tap: LocalTap, options: PageOptions) {
    const gate = new GateFile();
    this.#tap = tap;
    this.#options = { ...options, gate };
    if (tap.interceptor) {
      // The gate must not wait for a host, which may be frozen.
      void tap.interceptor.configure({ rules: [], holdsDestructiveTools: gate.isOn() });
      tap.interceptor.onFirstHold = (message) => this.#tellOfHold(message);
    }
    this.whereToLook = new Promise((resolve, reject) => {
      this.#onFirstAddress = resolve;
      this.#stayJoined()
        .catch((error: unknown) => this.#goOnAlone(error))
        .catch(reject);
    });
  }

  async leave(): Promise<void> {
    // After a flood the host may be far behind. It gets more time for as long as it goes on reading.
    const taken = this.#logTaken();
    let before: number | undefined;
    do before = this.#offer?.bytesTaken();
    while (!(await endsWithin(HANDOVER_MS, taken)) && this.#offer?.bytesTaken() !== before);
    await sleep(this.#lingerTime());
    this.#hasLeft = true;
    this.#host?.stream.destroy();
    // The port comes free first, since the next host wants it.
    if (this.#page) await closeOnceRead(this.#page);
    this.#listener?.close();
    this.#onSteppedDown?.();
  }

  /** By a host, which may be this tap. */
  async #logTaken(): Promise<void> {
    const isListedHere = (): boolean =>
      !!this.#page?.companion.taps.all.some(({ log }) => log === this.#tap.log);
    for (let version = -1; !this.#hasLeft;) {
      version = await this.#placings.after(version);
      if (isListedHere() || (await this.#offer?.copied())) return;
    }
  }

  /** A client that quits ends its servers together or in turn. An open page should get the last rows of them all. */
  #lingerTime(): number {
    const companion = this.#listener && this.#page?.companion;
    const hasGuests = companion?.pages.size && companion.taps.listings.some((tap) => tap.isRunning);
    return Math.max(hasGuests ? LINGER_MS : 0, this.#inheritedAt + RESUME_MS - performance.now());
  }

  async #stayJoined(): Promise<void> {
    while (!this.#hasLeft) {
      const steppedDown = new Promise<void>((resolve) => (this.#onSteppedDown = resolve));
      const host = await this.#election.findHost((last) => this.#becomeHost(last));
      await (host ? this.#beGuestOf(host) : steppedDown);
    }
  }

  async #beGuestOf(host: Reached): Promise<void> {
    if (this.#hasLeft) return void host.stream.destroy();
    const { page } = host.file;
    this.#host = host;
    const linking = this.#election.link(host, 'tap');
    if (!(await endsWithin(SILENT_HOST_MS, linking))) {
      tell(
        'The companion does not answer. The tap goes on, and shows in the page once that answers or ends.',
      );
      this.#announce(page);
    }
    const socket = await linking;
    if (!socket) return;
    this.#offer = offerTap(socket, this.#tap);
    await Promise.race([this.#offer.joined, closed(socket)]);
    if (socket.readyState === socket.OPEN) {
      this.#page?.companion.pointTo(page);
      this.#announce(page);
      for (const log of this.#endedLogs.splice(0)) void this.#passOn(log, host.file);
    }
    await closed(socket);
    this.#offer = undefined;
  }

  /** The user may well have started the companion to see why that tap ended. */
  async #passOn(log: LogFile, file: HostFile): Promise<void> {
    const host = await reach(file);
    const socket = host && (await this.#election.link(host, 'tap'));
    if (socket) {
      offerTap(socket, { log });
      await closed(socket);
    }
    await log.discard();
  }

  async #becomeHost(last: HostFile | undefined): Promise<void> {
    if (this.#hasLeft) return;
    const [options, lost] = [this.#options, this.#host?.file];
    const isFirst = this.#address === undefined;
    if (isFirst && (await isAnotherReleaseRunning(this.#election.path)))
      tell('Another release of Wirelens is running, which this tap cannot join. Use one release for both.');
    const wasOurTap = last?.kind === 'tap' && last.socket === lost?.socket;
    // The port that a companion was given is the user's again once they have ended it.
    const lastPage = last?.kind === 'tap' ? last.page : undefined;
    const { companion, url } = (this.#page ??= await (wasOurTap
      ? inheritPage(options, last.page)
      : serveOwnPage({ ...options, open: options.open && isFirst }, lastPage)));
    if (wasOurTap) this.#inheritedAt = performance.now();
    companion.pointTo(undefined);
    this.#listener = await this.#election.host(companion, { kind: 'tap', page: url }, (socket) =>
      this.#offerHandover(socket),
    );
    companion.taps.add(this.#tap);
    for (const log of this.#endedLogs.splice(0)) companion.taps.add({ log });
    this.#announce(url);
  }

  #offerHandover(socket: WebSocket): void {
    const [listener, page] = [this.#listener!, this.#page!];
    const { taps } = page.companion;
    const isHost = (): boolean => this.#listener === listener && !this.#hasLeft;
    const offered: HandoverCalls = {
      handOver: async (port) => {
        if (!isHost()) return [];
        const ids = taps.listings.map(({ id }) => id);
        if (port !== Number(new URL(page.url).port)) return ids;
        this.#giveUp(taps);
        this.#page = undefined;
        await page.close();
        return ids;
      },
    };
    callsOver(socket, offered, () => 'The companion');
    socket.on('close', () => {
      if (!isHost()) return;
      this.#giveUp(taps);
      listener.close();
      this.#listener = undefined;
      this.#onSteppedDown!();
    });
  }

  /** Our open pages learn that the taps are leaving, and so do not take them for ended. */
  #giveUp(taps: TapList): void {
    const logs = taps.all.map(({ log }) => log).filter((log) => log !== this.#tap.log);
    taps.clear();
    for (const log of logs)
      if (log.ending) this.#endedLogs.push(log);
      else void log.discard();
  }

  /** The traffic matters more than sharing a page. */
  async #goOnAlone(error: unknown): Promise<void> {
    if (this.#hasLeft) return;
    tell(
      `This tap cannot share a page with others: ${plainReason(error)}. WIRELENS_HOME can name another folder.`,
    );
    this.#page ??= await serveOwnPage(this.#options);
    this.#page.companion.taps.add(this.#tap);
    this.#announce(this.#page.url);
  }

  /** To a user with no page open, the client only seems to hang. */
  #tellOfHold({ method = 'a message', tool = '', reason }: HeldMessage): void {
    const where = this.#address === undefined ? '' : `open ${this.#address} or `;
    const subject = oneLine(`${method} ${tool}`.trim());
    tell(`wirelens: Holding ${subject} (${reason.replace(/\.$/, '')}). To decide, ${where}run “wirelens”.`);
  }

  #announce(address: string): void {
    if (this.#address === undefined) this.#onFirstAddress(`Wirelens is at ${address}`);
    else if (this.#address !== address) tell(`The page has a new address. Wirelens is at ${address}`);
    this.#address = address;
    this.#placings.announce();
  }
}
