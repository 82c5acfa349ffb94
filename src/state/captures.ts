import { proxy } from 'comlink';
import { create } from 'zustand';
import type { TabCopy } from '../core/workspace/open-capture';
import type { WorkspaceStatus } from '../core/workspace/workspace';
import { clearScratches, loadDrafts } from './drafts/drafts';
import { engine, files, lendTabStorage, workspace } from './engine/client';
import { LIVE, queryClient } from './engine/query-client';
import { tabStorage } from './tab-storage';
import { useView } from './view';

/** `generation` counts the changes of capture. */
export const useWorkspace = create<Partial<WorkspaceStatus> & { generation: number }>(() => ({
  generation: 0,
}));

/** Until the tab's last capture is back on screen, an empty timeline does not mean that there is nothing. */
export const useIsRestoring = create<boolean>(() => true);

let opening: Promise<unknown> = Promise.resolve();
let isRestored = false;

/** Whatever acts on the capture waits for this, or it might act on one that is about to be replaced. */
export const captureSettled = (): Promise<unknown> => opening;

/** Row numbers and ids start again in each capture, so nothing that is known of the last may stay. */
export async function syncWorkspace(): Promise<void> {
  const status = await workspace.status();
  const { generation, ...shown } = useWorkspace.getState();
  if (isRestored) tabStorage.set('capture', status.id);
  if (JSON.stringify(status) === JSON.stringify(shown)) return;
  const isAnother = shown.id !== undefined && status.id !== shown.id;
  if (isAnother) {
    useView.setState(useView.getInitialState(), true);
    clearScratches();
    useLeaving.getState()?.answer(false);
  }
  useWorkspace.setState({ ...status, generation: generation + Number(isAnother) });
}

export function changeCapture(change: () => Promise<unknown>): Promise<unknown> {
  const changed = opening.then(change).finally(syncWorkspace);
  opening = changed.catch(() => {});
  return changed;
}

interface Leaving {
  /** How many operations would be cut off. */
  running: number;
  /** What the user is about to do. */
  label: string;
  answer: (isSure: boolean) => void;
}

export const useLeaving = create<Leaving | undefined>(() => undefined);

/** For the user's own changes of capture, each of which closes its connections. A script is not asked. */
export async function leaveCapture(label: string, change: () => Promise<unknown>): Promise<void> {
  const running = await engine.runningCount();
  useLeaving.getState()?.answer(false);
  if (running > 0) {
    const isSure = await new Promise<boolean>((resolve) => {
      const answer = (choice: boolean): void => (useLeaving.setState(undefined, true), resolve(choice));
      useLeaving.setState({ running, label, answer }, true);
    });
    if (!isSure) return;
  }
  await change();
}

export const startNewCapture = (): Promise<unknown> => changeCapture(() => workspace.startNew());

export const askForNewCapture = (): Promise<void> => leaveCapture('Start a new capture', startNewCapture);

const saveTabCopy = (copy: TabCopy | undefined): void =>
  void tabStorage.set('true values', JSON.stringify(copy));

export function restoreCapture(): void {
  // A secret is known only to this tab, so no later one could finish masking it.
  addEventListener(
    'beforeunload',
    (event) => useWorkspace.getState().isLookingBack && event.preventDefault(),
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

/** Rejects with the reason that the screen shows. */
export async function importing(name: string, read: () => Promise<void>): Promise<void> {
  useView.setState({ failure: undefined, failedTarget: undefined });
  await changeCapture(read).catch((error: Error) => {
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
  importing(file instanceof File ? file.name : 'The file', () => files.open(file));

/** Each failure shows by itself. */
export async function openFiles(picked: FileList | null): Promise<void> {
  // The list is emptied once its event is over.
  const all = Array.from(picked ?? []);
  if (all.length > 0) await leaveCapture('Open', () => Promise.allSettled(all.map(openFile)));
}
