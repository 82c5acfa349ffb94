import type { Replacement } from '../capture/masking/capture-mask';
import { maskRecord } from '../capture/masking/mask-record';
import type { Secrets } from '../capture/masking/secrets';
import type { CaptureRecord } from '../capture/records';

/** How many characters the bodies' values may take, and the records' as many. A tab's storage holds five million, and drafts need some. */
const ROOM = 400_000;

type Pair = [masked: string, original: string];

/** The newest that fit. */
function newest<T>(items: T[]): T[] {
  const kept: T[] = [];
  let room = ROOM;
  for (const item of items.toReversed()) {
    const { length } = JSON.stringify(item);
    if (length > ROOM) continue;
    if ((room -= length) < 0) break;
    kept.push(item);
  }
  return kept.toReversed();
}

/** The texts in which two forms of one record differ. */
function differences(masked: unknown, original: unknown): Pair[] {
  if (masked === original) return [];
  if (typeof masked === 'string') return typeof original === 'string' ? [[masked, original]] : [];
  const members = (original ?? {}) as Record<string, unknown>;
  return Object.entries(masked ?? {}).flatMap(([key, member]) => differences(member, members[key]));
}

/**
 * The payload values and session ids that the store holds masked. The tab keeps them for as long as it is open, so that
 * work goes on after a reload. Credentials are never among them.
 */
export class TrueValues {
  inBytes: Replacement[];
  isUnsaved = false;
  /** By a text's masked form. One that stays masked maps to itself. */
  #inRecords: Map<string, string>;

  /** Restores an earlier instance from its `text`. */
  constructor(text = '{}') {
    const { inBytes = [], inRecords = [] } = JSON.parse(text) as {
      inBytes?: Replacement[];
      inRecords?: Pair[];
    };
    this.inBytes = inBytes;
    this.#inRecords = new Map(inRecords);
  }

  get text(): string {
    return JSON.stringify({ inBytes: this.inBytes, inRecords: [...this.#inRecords] });
  }

  /** Takes note of one step of masking. */
  add(
    replacements: Replacement[],
    records: [masked: CaptureRecord, original: CaptureRecord][],
    secrets: Secrets,
  ): void {
    for (const [masked, original] of records) this.#addRecord(masked, original, secrets);
    // A token that a tool returned may since have been used to sign in.
    const values = [...this.inBytes.map(({ value }) => value), ...this.#inRecords.values()];
    const credentials = [...new Set(values)].filter((value) => secrets.isCredential(value));
    this.isUnsaved ||= replacements.length + credentials.length > 0;
    if (!this.isUnsaved) return;
    const isKept = (text: string): boolean => !credentials.some((value) => text.includes(value));
    this.inBytes = newest([...this.inBytes, ...replacements].filter(({ value }) => isKept(value)));
    this.#inRecords = new Map(newest([...this.#inRecords].filter(([, text]) => isKept(text))));
  }

  restore(record: CaptureRecord): CaptureRecord {
    if (this.#inRecords.size === 0) return record;
    const restored = (value: unknown): unknown => {
      if (typeof value === 'string') return this.#inRecords.get(value) ?? value;
      if (Array.isArray(value)) return value.map(restored);
      if (typeof value !== 'object' || !value) return value;
      return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, restored(member)]));
    };
    return restored(record) as CaptureRecord;
  }

  #addRecord(masked: CaptureRecord, original: CaptureRecord, secrets: Secrets): void {
    const news = differences(masked, original).filter(([form, text]) => {
      const known = this.#inRecords.get(form);
      return known !== text && known !== form;
    });
    if (news.length === 0) return;
    const withoutCredentials = new Map(differences(masked, maskRecord(original, secrets, 'credentials')));
    for (const [form] of news) {
      const text = withoutCredentials.get(form) ?? form;
      // Masking has to know them again after a reload, even if no body holds them.
      for (const { spelled, name } of secrets.known.findIn(text))
        this.inBytes.push({ value: spelled!, name, pieces: [] });
      // Where two texts are masked alike, neither comes back, since it might be the wrong one.
      this.#inRecords.set(form, (this.#inRecords.get(form) ?? text) === text ? text : form);
    }
    this.isUnsaved = true;
  }
}
