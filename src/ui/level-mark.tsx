import { CircleX, Info, TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Level } from '../core/model/checks/rule';

const MARKS = {
  error: [CircleX, 'var(--red)'],
  warning: [TriangleAlert, 'var(--amber)'],
  note: [Info, 'var(--muted)'],
} as const;

/** Each level has a shape of its own, as well as a colour. */
export function LevelMark({ level, label = level }: { level: Level; label?: string }): ReactElement {
  const [Icon, color] = MARKS[level];
  return <Icon size={13} role="img" aria-label={label} style={{ color, flex: 'none' }} />;
}
