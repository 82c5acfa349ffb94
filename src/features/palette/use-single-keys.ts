import { useDraft } from '../../state/drafts/drafts';

/** Dictation and a stray finger press single keys too, so they can be turned off (WCAG 2.1.4). */
export const useSingleKeys = (): [boolean, (areOn: boolean) => void] =>
  useDraft<boolean>('single keys', true);
