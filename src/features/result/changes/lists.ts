/** The lists bring a diff of words with them, and most results have no change to list. */
import { onDemand } from '../../../ui/layout/on-demand';

export const ChangeList = onDemand(async () => (await import('../../../ui/changes/change-list')).ChangeList);
export const BreakList = onDemand(async () => (await import('../../../ui/changes/break-list')).BreakList);
