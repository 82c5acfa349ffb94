import type { SizedRecord } from '../capture/entries';
import type { CaptureMask, Replacement } from '../capture/masking/capture-mask';
import { maskDraft } from '../capture/masking/mask-draft';
import { maskRecord } from '../capture/masking/mask-record';
import type { Secrets } from '../capture/masking/secrets';
import type { Store } from './store';

interface LookBackParts {
  store: Store;
  mask: CaptureMask;
  secrets: Secrets;
  /** Is given the records that are stored again, from index `first` on, and the new replacements in their bytes. */
  onMasked: (first: number, records: SizedRecord[], replacements: Replacement[]) => void;
}

/** A value may be stored before anything shows it to be a secret. This masks the stored batches and drafts again. */
export class LookBack {
  readonly #parts: LookBackParts;
  #learned = 0;
  /** How many batches were stored when the last secret became known. */
  #wanted = 0;
  /** The pass that is under way. It ends before the next begins, so that every batch gets its turn. */
  #pass: { batch: number; record: number; end: number } | undefined;
  /** The segments that have changed and are not written yet. */
  readonly #segments = new Set<number>();

  constructor(parts: LookBackParts) {
    this.#parts = parts;
  }

  get isDue(): boolean {
    return this.#wanted > 0 || this.#pass !== undefined;
  }

  /** A secret has been learned from a batch that is not stored yet. */
  get isComing(): boolean {
    return this.#parts.secrets.known.learned > this.#learned;
  }

  /** To be called after each batch that is stored. */
  notice(batchCount: number): void {
    const { learned } = this.#parts.secrets.known;
    if (learned > this.#learned) this.#wanted = batchCount;
    this.#learned = learned;
  }

  /** Masks one stored batch again. */
  async step(id: string): Promise<void> {
    const { store, mask, secrets, onMasked } = this.#parts;
    if (!this.#pass) {
      this.#pass = { batch: 0, record: 0, end: this.#wanted };
      this.#wanted = 0;
    }
    const { batch, record, end } = this.#pass;
    // Without the index of its runs, which would not hold for bytes that are masked anew.
    const stored = (await store.batch(id, batch)).map(([masked, length]): SizedRecord => [masked, length]);
    // The capture's own records will not do: after a reload they hold true values that may no longer be known as secret.
    const records = stored.map(([masked, length]): SizedRecord => [maskRecord(masked, secrets), length]);
    const { segments: changed, replacements } = await mask.stepBack(record, stored.length);
    for (const index of changed) this.#segments.add(index);
    if (this.#segments.size > 0 || JSON.stringify(records) !== JSON.stringify(stored)) {
      const segments = new Map<number, Uint8Array>();
      for (const index of this.#segments) segments.set(index, await mask.segment(index));
      onMasked(record, records, replacements);
      await store.rewrite(id, batch, records, segments);
      this.#segments.clear();
    }
    if (batch + 1 === end) await this.#maskDrafts();
    this.#pass = batch + 1 < end ? { batch: batch + 1, record: record + stored.length, end } : undefined;
  }

  async #maskDrafts(): Promise<void> {
    const { store, secrets } = this.#parts;
    for (const [key, draft] of Object.entries(await store.drafts())) {
      const text = JSON.stringify(draft);
      if (secrets.known.findIn(text).length === 0) continue;
      const masked = maskDraft(draft, secrets);
      if (JSON.stringify(masked) !== text) await store.putDraft(key, masked);
    }
  }
}
