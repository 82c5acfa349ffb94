import { create } from 'zustand';
import type { Diagnosis } from '../core/capture/records';
import type { Target } from '../core/relay/messages';

interface Failure extends Diagnosis {
  /** The sign-in that the server asked for, and a function that repeats the connection attempt. */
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
  /** The servers from the companion's command line that failed to connect, by name. */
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

/** Like `revealRow`, but it also clears the filter, which might hide the row. */
export function showRow(row: number): void {
  useView.setState({ filter: '' });
  revealRow(row);
}

/** Selects a row, and scrolls the timeline to it. */
export function revealRow(row: number): void {
  useView.setState({ selectedRow: row, revealed: { row } });
}
