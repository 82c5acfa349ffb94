import { draftsUnder, setDraft } from './drafts';

/**
 * Migrates drafts that are stored under a command's bare name, such as `stdio:node`. They do not say which server
 * they were for, so each server that the command starts gets a copy, once.
 */
export function inheritDrafts(place: string): void {
  const [name, fingerprint] = place.split('#');
  const [shared, own] = [draftsUnder(`${name} `), draftsUnder(`${place} `)];
  if (!fingerprint || own.inherited || Object.keys(shared).length === 0) return;
  for (const [key, value] of Object.entries({ ...shared, ...own, inherited: true }))
    setDraft(`${place} ${key}`, value);
}
