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
  /** The operation that Result shows. Without one, it shows the newest. */
  selectedOperation: string | undefined;
  /** Goes up each time that the user asks for a result, so that a layout can bring a hidden Result forward. */
  resultRequests: number;
  /** An MCP app waits for the user's approval, in Result. */
  isAppAsking: boolean;
  selectedRow: number | undefined;
  /** A new object asks the timeline to scroll to the row. */
  revealed: { row: number; path?: string | undefined } | undefined;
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
  selectedOperation: undefined,
  resultRequests: 0,
  isAppAsking: false,
  selectedRow: undefined,
  revealed: undefined,
  filter: '',
  isFollowing: true,
  failure: undefined,
  failedServers: [],
}));

/** Like `revealRow`, but it also clears the filter, which might hide the row. */
export function showRow(row: number, path?: string): void {
  useView.setState({ filter: '' });
  revealRow(row, path);
}

/** Selects a row, and scrolls the timeline to it. Detail scrolls to `path` in its JSON. */
export function revealRow(row: number, path?: string): void {
  useView.setState({ selectedRow: row, revealed: { row, path } });
}

export const useRevealedPath = (): string | undefined =>
  useView(({ revealed, selectedRow }) => (revealed?.row === selectedRow ? revealed?.path : undefined));

export function selectOperation(id: string): void {
  useView.setState({ selectedOperation: id });
}

/** Selects an operation, and brings Result forward if it is behind a tab. Returns the id, to follow a send. */
export function showResult(id: string): string {
  useView.setState(({ resultRequests }) => ({ selectedOperation: id, resultRequests: resultRequests + 1 }));
  return id;
}
