import { create } from 'zustand';
import type { Subject } from '../core/engine/compare';
import { useWorkspace } from './captures';

/** Two rows, or two listings by their rows. */
interface Compared {
  subject: Subject;
  /** If it is undefined for catalogs, the view picks a likely pair. */
  a?: number | undefined;
  /** If it is undefined for messages, B follows the selected row. */
  b?: number | undefined;
}

/** What the Compare tab shows. `requests` goes up each time the user asks for a comparison, which opens the tab. */
export const useCompare = create<{ compared: Compared | undefined; ignoresOrder: boolean; requests: number }>(
  () => ({ compared: undefined, ignoresOrder: true, requests: 0 }),
);

export const stopComparing = (): void => useCompare.setState({ compared: undefined });

useWorkspace.subscribe((now, before) => now.generation !== before.generation && stopComparing());

const show = (compared: Compared): void =>
  useCompare.setState(({ requests }) => ({ compared, requests: requests + 1 }));

/** The first row becomes A, the second B, and a third starts again. */
export function compareRow(row: number): void {
  const { subject, a, b } = useCompare.getState().compared ?? {};
  const isSecond = subject === 'messages' && b === undefined && a !== row;
  show(isSecond ? { subject, a, b: row } : { subject: 'messages', a: row });
}

export const compareCatalogs = (): void => show({ subject: 'catalogs' });
