import { maskDraft } from '../capture/masking/mask-draft';
import type { MaskMore } from '../capture/masking/secrets';
import type { Pins } from '../capture/records';
import type { ConnectResult } from '../engine/connections';
import type { ConnectionSecrets, MissingSecrets } from '../engine/connections/resume';
import type { Engine } from '../engine/engine';
import type { ExportOptions, MaskReview } from '../engine/files/export';
import { UsageError } from '../net/usage-error';
import { OpenCapture, type WorkspacePorts } from './open-capture';
import { Opening, type Loading } from './opening';
import { whyNotKept, type StoredCapture } from './store';
import { IN_ANOTHER_TAB, LOCK_PATIENCE_MS, Trash, type Deleted } from './trash';

interface Source {
  name?: string | undefined;
  size: number;
  bytes: AsyncIterable<Uint8Array>;
}

export interface WorkspaceStatus {
  id: string;
  name: string | undefined;
  isFromFile: boolean;
  isStored: boolean;
  /** Closing the tab now could leave a secret in the store. */
  isLookingBack: boolean;
  problem: string | undefined;
  loading: Loading | undefined;
  /** This capture is still loading. If that fails, the one before it comes back. */
  isPartial: boolean;
  /** What the last import skipped or could not read. */
  remarks: string[];
  /** The deleted captures that Undo can still bring back. */
  deleted: Deleted[];
}

export type CaptureListing = Omit<StoredCapture, 'credentials'> & { hasCredentials: boolean };

/** Knows which capture is open in this tab, and opens, imports, exports and deletes captures. */
export class Workspace {
  readonly #ports: WorkspacePorts;
  readonly #trash: Trash;
  #open: OpenCapture;
  /** The capture that was open before, until its last write has ended. */
  #closing: OpenCapture | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #opening: Opening | undefined;
  /** The capture that the user has been told they would lose. */
  #warnedOf: OpenCapture | undefined;
  #problem: string | undefined;

  constructor(ports: WorkspacePorts) {
    this.#ports = ports;
    this.#trash = new Trash(ports.store, ports.clock, () => ports.changes.announce());
    this.#open = OpenCapture.blank(ports);
  }

  get engine(): Engine {
    return this.#open.engine;
  }

  /** For the page, which shows a large capture while it loads. */
  get shownEngine(): Engine {
    return this.#opening?.engine ?? this.engine;
  }

  status(): WorkspaceStatus {
    const preview = this.#opening?.preview;
    const { stored, problem, isBehind } = (preview ?? this.#open).writer;
    const isStored = stored.batchCount > 0 && !isBehind && !preview;
    return {
      id: stored.id,
      name: stored.name,
      isFromFile: stored.fileName !== undefined,
      isStored,
      isLookingBack: [preview, this.#open, this.#closing].some((capture) => capture?.writer.isLookingBack),
      problem: problem ?? (isStored ? undefined : this.#problem),
      loading: this.#opening?.loading,
      isPartial: !!preview,
      remarks: (!preview && stored.remarks) || [],
      deleted: this.#trash.contents,
    };
  }

  /** Opens the capture that this tab had, or for a new tab the latest unless another tab has it. */
  restore(ownId: string | undefined): Promise<void> {
    return this.#inTurn(async () => {
      try {
        await this.#trash.load();
        const id = ownId ?? (await this.captures())[0]?.id;
        if (id !== undefined) await this.#reopen(id, ownId ? LOCK_PATIENCE_MS : 0);
      } catch (error) {
        if (!(error instanceof UsageError)) this.#problem = whyNotKept(error);
      }
    });
  }

  /** The latest first. */
  async captures(): Promise<CaptureListing[]> {
    const listings = (await this.#ports.store.captures()).map(({ credentials, ...rest }) => ({
      ...rest,
      hasCredentials: Object.keys(credentials).length > 0,
    }));
    return listings
      .filter(({ deletedAt }) => deletedAt === undefined)
      .sort((a, b) => b.updatedAt - a.updatedAt);
  }

  startNew(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#warnOfLoss();
      if (!this.#open.isEmpty) await this.#show(OpenCapture.blank(this.#ports));
    });
  }

  reopen(id: string): Promise<void> {
    return this.#inTurn(async () => {
      if (id === this.status().id) return;
      await this.#warnOfLoss();
      await this.#reopen(id, 0);
    });
  }

  async rename(id: string, name: string): Promise<void> {
    for (const capture of [this.#open, this.#opening?.preview])
      if (id === capture?.writer.stored.id) capture.writer.stored.name = name;
    await this.#ports.store.amend(id, { name });
    this.#ports.changes.announce();
  }

  delete(id: string): Promise<void> {
    return this.#inTurn(async () => {
      await this.#leave(id);
      await this.#trash.add(id);
    });
  }

  /** Brings a deleted capture back, and opens it if the timeline is empty. */
  undelete(id: string): Promise<void> {
    return this.#inTurn(async () => {
      await this.#trash.undelete(id);
      if (this.#open.isEmpty) await this.#reopen(id, 0);
    });
  }

  /** Deletes a capture for good, with no undo. */
  remove(id: string): Promise<void> {
    return this.#inTurn(async () => {
      await this.#leave(id);
      await this.#trash.removeForGood(id);
      // If the store was full, the open capture may fit now.
      await this.#open.writer.flush();
    });
  }

  /** The open capture stays until the file has proved readable. */
  import({ name, size, bytes }: Source): Promise<void> {
    return this.#inTurn(async () => {
      await this.#warnOfLoss();
      const opening = (this.#opening = new Opening(name ?? 'the file', true, this.#ports.changes));
      const { readRecording } = await import('../formats/read-recording');
      const recording = await readRecording(opening.metered(bytes, size));
      const opened = OpenCapture.blank(this.#ports, {
        name: (recording.type === 'capture' && recording.name) || name,
        fileName: name ?? '',
      });
      opening.begin(opened);
      await opened
        .fill(recording, () => opening.isStopWanted)
        .catch(async (error: unknown) => {
          await opened.close();
          throw error;
        });
      await this.#show(opened);
    });
  }

  stopImport(): void {
    if (this.#opening) this.#opening.isStopWanted = true;
  }

  async masked(mask: MaskMore): Promise<MaskReview> {
    await this.#opening?.whole();
    return this.engine.masked(mask, this.#open.numbering);
  }

  async save(options: ExportOptions): Promise<Blob> {
    await this.#opening?.whole('Export');
    const type = options.gzip
      ? 'application/gzip'
      : options.format === 'wirelens'
        ? 'application/jsonl'
        : 'application/json';
    const stream = await this.engine.exported({ name: this.status().name, ...options }, this.#open.numbering);
    return new Response(stream, { headers: { 'Content-Type': type } }).blob();
  }

  wants(connection: string): MissingSecrets {
    const wants = this.engine.missingSecrets(connection);
    const kept = this.#open.writer.stored.credentials[connection];
    return kept ? { address: false, headers: [], sessionId: wants.sessionId && !kept.sessionId } : wants;
  }

  async resume(connection: string, given: ConnectionSecrets, pins?: Pins): Promise<ConnectResult> {
    if (this.#opening) await this.#opening.whole('Connect');
    const kept = this.#open.writer.stored.credentials[connection];
    const headers = given.headers?.length ? given.headers : kept?.headers;
    return this.engine.resume(
      connection,
      { address: given.address ?? kept?.address, headers, sessionId: given.sessionId ?? kept?.sessionId },
      pins,
    );
  }

  /** The capture's status already reports a store that fails, so drafts do not report it again. */
  drafts(): Promise<Record<string, unknown>> {
    return this.#ports.store.drafts().catch(() => ({}));
  }

  async keepDraft(key: string, value: unknown): Promise<'whole' | 'masked' | 'failed'> {
    // A draft may repeat a secret of the capture that is shown.
    if (this.#opening?.preview) await this.#opening.ended;
    const { writer } = this.#open;
    // Flushing teaches the writer the latest secrets, which the draft may repeat.
    await writer.flush();
    const masked = maskDraft(value, writer.secrets);
    return this.#ports.store.putDraft(key, masked).then(
      () => (JSON.stringify(masked) === JSON.stringify(value) ? 'whole' : 'masked'),
      () => 'failed',
    );
  }

  async #reopen(id: string, patienceMs: number): Promise<void> {
    const { store, changes } = this.#ports;
    const unlock = await store.lock(id, patienceMs);
    if (!unlock) throw new UsageError(IN_ANOTHER_TAB);
    try {
      const stored = (await store.captures()).find((capture) => capture.id === id);
      if (!stored || stored.deletedAt !== undefined) throw new UsageError('That capture has been deleted.');
      const opening = (this.#opening = new Opening(stored.name ?? 'the capture', false, changes));
      await this.#show(await OpenCapture.restored(this.#ports, stored, unlock, opening));
    } catch (error) {
      unlock();
      throw error;
    }
  }

  async #warnOfLoss(): Promise<void> {
    const open = this.#open;
    await open.writer.flush();
    if (!open.writer.problem || this.#warnedOf === open) return;
    this.#warnedOf = open;
    throw new UsageError(
      'The open capture could not be saved in this browser, and would be lost. Export it first, or repeat this step to discard it.',
    );
  }

  async #leave(id: string): Promise<void> {
    if (id === this.status().id) await this.#show(OpenCapture.blank(this.#ports));
    const { tab } = this.#ports;
    if (tab.get()?.capture === id) tab.set(undefined);
  }

  async #show(next: OpenCapture): Promise<void> {
    this.#closing = this.#open;
    this.#open = next;
    await this.#closing.close().finally(() => (this.#closing = undefined));
  }

  /** Runs changes of capture one after another. */
  async #inTurn(work: () => unknown): Promise<void> {
    const turn = this.#turn.then(work).finally(() => {
      this.#opening?.end(this.#open);
      this.#opening = undefined;
      this.#ports.changes.announce();
    });
    this.#turn = turn.catch(() => {});
    await turn;
  }
}
