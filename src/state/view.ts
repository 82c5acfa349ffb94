import { create } from 'zustand';
import type { Diagnosis } from '../core/capture/records';
import type { Target } from '../core/relay/messages';

interface Failure extends Diagnosis {
  /** The sign-in that would help, and the same attempt once more. */
  signIn?: { id: string; again: () => Promise<unknown> } | undefined;
}

export type Failed = Pick<View, 'failure' | 'failedTarget'>;

/** What the user is looking at. Nothing here is part of the capture. */
interface View {
  /** The connection whose catalog and composer are shown. */
  connection: string | undefined;
  selectedRow: number | undefined;
  /** A new object asks the timeline to scroll to the row. */
  revealed: { row: number } | undefined;
  filter: string;
  isFollowing: boolean;
  /** Why the last attempt to connect failed. */
  failure: Failure | undefined;
  failedTarget?: Target | undefined;
  /** Of those named on the companion's command line, by name. */
  failedServers: (readonly [string, Failed])[];
}

export const useView = create<View>(() => ({
  connection: undefined,
  selectedRow: undefined,
  revealed: undefined,
  filter: '',
  isFollowing: true,
  failure: undefined,
  failedServers: [],
}));

/** For evidence, which a filter must not hide. */
export function showRow(row: number): void {
  useView.setState({ filter: '' });
  revealRow(row);
}

export function revealRow(row: number): void {
  useView.setState({ selectedRow: row, revealed: { row } });
}
