/** Keeps in sessionStorage the drafts that the database holds only with their secrets masked, or does not hold yet. */
import type { GivenSecret } from '../../core/capture/masking/known/given-secrets';
import type { Header } from '../../core/capture/records';
import { tabStorage } from '../tab-storage';

interface TabDraft {
  /** Absent for a draft that was deleted. */
  value?: unknown;
  /** The page closed before the database had it. */
  isUnsaved?: boolean;
}

const PREFIX = 'draft ';
/** About half of a browser's quota. The capture's unmasked secrets need the rest. */
const MAX_CHARACTERS = 2_500_000;

let mask: typeof import('./draft-mask') | undefined;

/** Credentials wait here while there is no draft to mask, so that connecting does without the masking rules. */
const unlearned: [address: string, headers: Header[], secrets: GivenSecret[]][] = [];

/** `tabDrafts.set` stores nothing until this has resolved. */
export async function loadDraftMask(): Promise<NonNullable<typeof mask>> {
  const { learn } = (mask ??= await import('./draft-mask'));
  const areNew = unlearned.splice(0).map((given) => learn(...given));
  if (areNew.includes(true)) for (const [key, draft] of tabDrafts.all()) tabDrafts.set(key, draft);
  return mask;
}

/** Masks these credentials in every draft that contains them, now or later. */
export async function withholdCredentials(
  address: string,
  headers: Header[],
  secrets: GivenSecret[] = [],
): Promise<void> {
  unlearned.push([address, headers, secrets]);
  if (mask || storedKeys().length > 0) await loadDraftMask();
}

const storedKeys = (): string[] =>
  tabStorage.keys().flatMap((key) => (key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : []));

const textOf = (key: string): string => tabStorage.get(`${PREFIX}${key}`) ?? '';

const sizeOf = (key: string): number => key.length + textOf(key).length;

const room = (): number => storedKeys().reduce((left, key) => left - sizeOf(key), MAX_CHARACTERS);

export const tabDrafts = {
  all: (): [key: string, draft: TabDraft][] =>
    storedKeys().map((key) => [key, JSON.parse(textOf(key)) as TabDraft]),

  remove(key: string): void {
    tabStorage.set(`${PREFIX}${key}`, undefined);
  },

  /**
   * Returns false if the draft does not fit. The earlier value is removed either way, or it would hide the
   * database's newer one.
   */
  set(key: string, draft: TabDraft): boolean {
    tabDrafts.remove(key);
    const size = key.length + JSON.stringify(draft).length;
    if (!mask || size > MAX_CHARACTERS) return false;
    let missing = size - room();
    // Recently sent inputs are dropped first, since the timeline has them too.
    for (const sent of storedKeys().filter((other) => / recent \d+$/.test(other))) {
      if (missing <= 0) break;
      missing -= sizeOf(sent);
      tabDrafts.remove(sent);
    }
    if (missing > 0) return false;
    const value = mask.withoutCredentials(draft.value);
    return tabStorage.set(`${PREFIX}${key}`, JSON.stringify({ ...draft, value }));
  },
};
