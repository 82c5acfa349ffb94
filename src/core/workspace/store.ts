/** Where captures and drafts are kept. The worker passes in IndexedDB. */
import type { Sized } from '../capture/entries';
import type { Numbering } from '../capture/masking/numbering';
import type { ConnectionSecrets } from '../engine/connections/resume';

export interface StoredCapture {
  id: string;
  /** Given by the user, or by the file that it came from. */
  name?: string | undefined;
  /** Of the file that it came from. */
  fileName?: string | undefined;
  /** What its import skipped or could not read. */
  remarks?: string[] | undefined;
  /** It is removed for good a little later. */
  deletedAt?: number | undefined;
  servers: string[];
  startedAt: number;
  updatedAt: number;
  rows: number;
  /** Of its records and their bytes together. */
  size: number;
  batchCount: number;
  numbering: Numbering;
  /** By connection, and only where the user asked for that. */
  credentials: Record<string, ConnectionSecrets>;
}

export interface Growth {
  capture: StoredCapture;
  /** The batch whose number is one less than the capture's `batchCount`. */
  batch: Sized[];
  segments: Map<number, Uint8Array>;
}

export interface Store {
  captures(): Promise<StoredCapture[]>;
  /** All of it or none. It leaves a name alone that was given meanwhile. */
  grow(growth: Growth): Promise<void>;
  /** Replaces a batch and segments that are stored. All of it or none. */
  rewrite(id: string, index: number, batch: Sized[], segments: Map<number, Uint8Array>): Promise<void>;
  amend(id: string, changes: Pick<StoredCapture, 'name' | 'remarks' | 'deletedAt'>): Promise<void>;
  remove(id: string): Promise<void>;
  batch(id: string, index: number): Promise<Sized[]>;
  segment(id: string, index: number): Promise<Uint8Array>;
  /** Only the tab that holds a capture's lock writes to it. Resolves to what lets go of it, or to nothing if another has it. */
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
