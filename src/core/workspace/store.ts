/** Where captures and drafts are kept. The worker passes in IndexedDB. */
import type { SizedRecord } from '../capture/entries';
import type { Numbering } from '../capture/masking/numbering';
import type { CaptureRecord } from '../capture/records';
import type { ConnectionSecrets } from '../engine/connections/resume';
import type { Stretch } from '../model/exchanges/stretches';

/** A `SizedRecord`, perhaps with its part of the `RunIndex`. Release 0.1.0 does not look at that. */
export type StoredRecord = [
  record: CaptureRecord,
  length: number,
  index?: { build: string; stretches: Stretch[] },
];

export interface StoredCapture {
  id: string;
  /** Given by the user, or by the file that it came from. */
  name?: string | undefined;
  /** The name of the file that it was imported from, which is empty for a file without one. */
  fileName?: string | undefined;
  /** What its import skipped or could not read. */
  remarks?: string[] | undefined;
  /** When the user deleted it. It is removed for good a minute later. */
  deletedAt?: number | undefined;
  servers: string[];
  startedAt: number;
  updatedAt: number;
  rows: number;
  /** In bytes, for its records and their bodies together. */
  size: number;
  batchCount: number;
  numbering: Numbering;
  /** By connection id. Present only where the user asked to keep them. */
  credentials: Record<string, ConnectionSecrets>;
}

/** The next records and bytes of a capture, with its updated summary. */
export interface StoreAppend {
  capture: StoredCapture;
  /** The batch whose number is one less than the capture's `batchCount`. */
  batch: StoredRecord[];
  segments: Map<number, Uint8Array>;
}

export interface Store {
  captures(): Promise<StoredCapture[]>;
  /** Appends in one transaction. A name that the user gave meanwhile stays. */
  append(addition: StoreAppend): Promise<void>;
  /** Replaces a batch and segments that are stored, in one transaction. */
  rewrite(id: string, index: number, batch: SizedRecord[], segments: Map<number, Uint8Array>): Promise<void>;
  amend(id: string, changes: Pick<StoredCapture, 'name' | 'remarks' | 'deletedAt'>): Promise<void>;
  remove(id: string): Promise<void>;
  batch(id: string, index: number): Promise<StoredRecord[]>;
  segment(id: string, index: number): Promise<Uint8Array>;
  /** Only the tab that holds a capture's lock writes to it. Resolves to the unlock function, or `undefined` if another tab has it. */
  lock(id: string, patienceMs: number): Promise<(() => void) | undefined>;
  drafts(): Promise<Record<string, unknown>>;
  /** `undefined` removes it. */
  putDraft(key: string, value: unknown): Promise<void>;
}

export function whyNotKept(error: unknown): string {
  const { name, message } = error as Error;
  if (name === 'QuotaExceededError') return 'The browser’s storage is full';
  if (name === 'VersionError') return 'The browser’s storage was written by a newer Wirelens';
  return `The browser’s storage is unavailable (${message || name})`;
}
