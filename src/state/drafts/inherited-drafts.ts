import { draftsUnder, setDraft } from './drafts';

/**
 * Drafts that are stored under a command's bare name, such as `stdio:node`, do not say which of its servers they were
 * for. Each server gets a copy, once, so that none is lost.
 */
export function inheritDrafts(place: string): void {
  const [name, fingerprint] = place.split('#');
  const [shared, own] = [draftsUnder(`${name} `), draftsUnder(`${place} `)];
  if (!fingerprint || own.inherited || Object.keys(shared).length === 0) return;
  for (const [key, value] of Object.entries({ ...shared, ...own, inherited: true }))
    setDraft(`${place} ${key}`, value);
}
