import { proxy } from 'comlink';
import { create } from 'zustand';
import type { TabCopy } from '../core/workspace/open-capture';
import type { WorkspaceStatus } from '../core/workspace/workspace';
import { inTurn, useWaitingActions } from './capture-turns';
import { clearScratches, loadDrafts } from './drafts/drafts';
import { engine, files, lendTabStorage, workspace } from './engine/client';
import { LIVE, queryClient } from './engine/query-client';
import { tabStorage } from './tab-storage';
import { useView } from './view';

/** The status of the open capture. `generation` goes up whenever another capture is opened. */
export const useWorkspace = create<Partial<WorkspaceStatus> & { generation: number }>(() => ({
  generation: 0,
}));

/** The capture on screen is still loading, so where it ends is not where its recording did. */
export const useIsPartial = (): boolean => useWorkspace(({ isPartial }) => isPartial === true);

/** Until the tab's last capture is back on screen, an empty timeline does not mean that there is nothing. */
export const useIsRestoring = create<boolean>(() => true);

let isRestored = false;
/** The view of the last whole capture, which comes back if the one that is loading fails. */
let left: { id: string | undefined; bringBack: () => void } | undefined;

/** Returns a function that undoes it. */
function clearView(): () => void {
  const [view, bringScratchesBack] = [useView.getState(), clearScratches()];
  useView.setState(useView.getInitialState(), true);
  useLeaveQuestion.getState()?.answer(false);
  return () => (useView.setState(view, true), bringScratchesBack());
}

/** Fetches the capture's status. Row numbers and ids start again in each capture, so a change resets the view. */
export async function syncWorkspace(): Promise<void> {
  const status = await workspace.status();
  const { generation, ...shown } = useWorkspace.getState();
  if (isRestored && !status.isPartial) tabStorage.set('capture', status.id);
  if (JSON.stringify(status) === JSON.stringify(shown)) return;
  const isAnother = shown.id !== undefined && status.id !== shown.id;
  if (isAnother) {
    const bringBack = clearView();
    left ??= { id: shown.id, bringBack };
  }
  // What was asked about a part of the capture may have another answer now.
  if (shown.isPartial && !status.isPartial && !isAnother) void queryClient.invalidateQueries();
  useWorkspace.setState({ ...status, generation: generation + Number(isAnother) });
  if (isAnother && status.id === left?.id) left.bringBack();
  if (!status.isPartial) left = undefined;
  const [capture, connection] = tabStorage.get('connection')?.split(' ') ?? [];
  if (status.id !== shown.id && status.id === capture) useView.setState({ connection });
}

/** A reload comes back to the connection that was in use. */
useView.subscribe(({ connection }, before) => {
  if (connection !== undefined && connection !== before.connection)
    tabStorage.set('connection', `${useWorkspace.getState().id} ${connection}`);
});

/** `action` names it, if the user asked for it. */
export const changeCapture = (change: () => Promise<unknown>, action?: string): Promise<unknown> =>
  inTurn(() => change().finally(syncWorkspace), action);

/** The user's actions that wait for a capture to load: here, or in the engine of its first part. */
export function waitingActions(): string[] {
  const { loading } = useWorkspace.getState();
  return loading ? [...new Set([...loading.waiting, ...useWaitingActions.getState()])] : [];
}

interface LeaveQuestion {
  /** How many operations would be cut off. */
  running: number;
  /** What the user is about to do. */
  label: string;
  answer: (isSure: boolean) => void;
}

export const useLeaveQuestion = create<LeaveQuestion | undefined>(() => undefined);

/**
 * Changing the capture closes its connections, so this asks the user first if work is running. Scripts do not use
 * it.
 */
export async function leaveCapture(label: string, change: () => Promise<unknown>): Promise<void> {
  const running = await engine.runningCount();
  useLeaveQuestion.getState()?.answer(false);
  if (running > 0) {
    const isSure = await new Promise<boolean>((resolve) => {
      const answer = (choice: boolean): void => (useLeaveQuestion.setState(undefined, true), resolve(choice));
      useLeaveQuestion.setState({ running, label, answer }, true);
    });
    if (!isSure) return;
  }
  await change();
}

export const startNewCapture = (): Promise<unknown> =>
  changeCapture(() => workspace.startNew(), 'New capture');

export const askForNewCapture = (): Promise<void> => leaveCapture('Start a new capture', startNewCapture);

/** Keeps the secrets that the database masks, so that this tab still has them after a reload. */
const saveTabCopy = (copy: TabCopy | undefined): void =>
  void tabStorage.set('true values', JSON.stringify(copy));

export function restoreCapture(): void {
  // Asks before closing while stored rows are still being masked for a new secret, which only this tab knows,
  // and while an action has not begun.
  addEventListener(
    'beforeunload',
    (event) =>
      (useWorkspace.getState().isLookingBack || waitingActions().length > 0) && event.preventDefault(),
  );
  void changeCapture(async () => {
    const copy = tabStorage.get('true values');
    await lendTabStorage(copy ? (JSON.parse(copy) as TabCopy) : undefined, proxy(saveTabCopy));
    await Promise.all([loadDrafts(), workspace.restore(tabStorage.get('capture'))]);
    isRestored = true;
  }).finally(async () => {
    await queryClient.invalidateQueries({ queryKey: [LIVE] });
    useIsRestoring.setState(false);
  });
}

/** Runs an import. If it fails, this shows the error banner and rejects. */
export async function runImport(name: string, read: () => Promise<void>): Promise<void> {
  useView.setState({ failure: undefined, failedTarget: undefined });
  await changeCapture(read, 'Open').catch((error: Error) => {
    const action =
      'Open a Wirelens capture, a HAR file, JSON-RPC lines or a saved curl stream. The current capture is unchanged.';
    useView.setState({
      failure: {
        title: `${name} could not be opened`,
        step: 'Reading the file',
        cause: error.message,
        action,
      },
    });
    throw error;
  });
}

export const openFile = (file: Blob): Promise<void> =>
  runImport(file instanceof File ? file.name : 'The file', () => files.open(file));

/** It never rejects, since each file that fails shows its own banner. */
export async function openFiles(picked: FileList | null): Promise<void> {
  // The list is emptied once its event is over.
  const all = Array.from(picked ?? []);
  if (all.length > 0) await leaveCapture('Open', () => Promise.allSettled(all.map(openFile)));
}
