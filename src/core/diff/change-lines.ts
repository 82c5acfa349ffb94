/** Changes as plain text, for a terminal or a report. */
import { counted } from '../model/phrases';
import type { Change, ChangeList } from './changes';

export const pathOfChange = ({ place, within }: Change): string => (within ? `${within} › ${place}` : place);

export function changeText(change: Change): string {
  const { kind, item, before, after, differsFurtherOn } = change;
  const where = pathOfChange(change) + (item ? ` (${item})` : '');
  if (kind === 'moved') return `↕ ${where}: ${after} moved from ${before}`;
  if (kind === 'added') return `+ ${where}: ${after}`;
  if (kind === 'removed') return `- ${where}: ${before}`;
  return `~ ${where}: ${before} → ${after}${differsFurtherOn ? ' They also differ further on.' : ''}`;
}

const MAX_LINES = 30;
const PER_GROUP = 5;

/** The first few of each group, so that many changes of one kind do not hide one of another. */
export function changeLines({ count, groups }: ChangeList): string[] {
  const shown = groups.flatMap(({ changes }) => changes.slice(0, PER_GROUP)).slice(0, MAX_LINES);
  const rest = count > shown.length ? [`And ${counted(count - shown.length, 'more change')}.`] : [];
  return [...shown.map(changeText), ...rest];
}
