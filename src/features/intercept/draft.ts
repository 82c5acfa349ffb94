import type { Starts } from '../../core/engine/intercept/views';
import type { Release } from '../../core/intercept/api';
import { Json } from '../../core/json/json';
import { compact } from '../../core/json/text';
import { getDraft, setDraft } from '../../state/drafts/drafts';
import { HELD_DRAFTS } from '../../state/intercept';

export type Mode = keyof Starts;

/** What the user has written for one held message. Each mode keeps its own text, so that switching loses nothing. */
export interface HeldDraft {
  label: string;
  open: Mode | undefined;
  texts: Partial<Starts>;
  /** A decision is on its way, so the message's leaving is no loss. */
  isDecided?: boolean;
}

export const heldDraft = (id: string): HeldDraft | undefined => getDraft(HELD_DRAFTS + id);

/** It holds another client's traffic, so it is stored only in this tab. */
export const setHeldDraft = (id: string, draft: HeldDraft | undefined): void =>
  setDraft(HELD_DRAFTS + id, draft, 'tab');

export const hasWriting = (draft: HeldDraft | undefined): draft is HeldDraft =>
  Object.keys(draft?.texts ?? {}).length > 0;

/** The editor's indentation is left out, since a message on stdio must be one line. Digits stay as they were typed. */
const forTheWire = (text: string): string =>
  Json.tryParse(text) ? compact(text) : text.replaceAll(/\r?\n[ \t]*/g, '');

export function releaseOf(mode: Mode, text: string, starts: Starts): Release {
  if (mode !== 'edit') return { reply: `{"${mode}":${forTheWire(text)}}` };
  return forTheWire(text) === forTheWire(starts.edit) ? 'forward' : { text: forTheWire(text) };
}
