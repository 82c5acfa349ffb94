import { useQuery } from '@tanstack/react-query';
import type { InterceptsView } from '../core/engine/intercept/views';
import { engine } from './engine/client';
import { LIVE } from './engine/query-client';

/** The drafts for a held message are stored under this and its id. */
export const HELD_DRAFTS = 'held message ';

/** Rules and held messages belong to the taps, so they stay on screen when another capture opens. */
export const useIntercepts = (): InterceptsView | null | undefined =>
  useQuery({ queryKey: [LIVE, 'intercepts'], queryFn: () => engine.intercepts() }).data;

/** Makes a rule from a row, and resolves to a sentence that says what is now in force. */
export async function holdLike(row: number): Promise<string> {
  const { action, filter } = await engine.interceptLike(row);
  return `The rule “${action} ${filter}” is in force. Click it to change it.`;
}
