import { draftsUnder, setDraft, useDraftsUnder } from './drafts';

const PREFIX = 'muted rule ';

/** The ids of the rules that the user has muted. They apply to every capture. */
export const useMuted = (): string[] => Object.keys(useDraftsUnder(PREFIX));

export const getMuted = (): string[] => Object.keys(draftsUnder(PREFIX));

export const setMuted = (rule: string, isMuted: boolean): void =>
  setDraft(PREFIX + rule, isMuted || undefined);

export function useUnmuted<T extends { rule: string }>(findings: T[]): T[] {
  const muted = useMuted();
  return findings.filter(({ rule }) => !muted.includes(rule));
}
