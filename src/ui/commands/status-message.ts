import { create } from 'zustand';

const VISIBLE_MS = 6000;

/** The status bar's message, which tells the result of a command where nothing else on the screen does. */
export const useStatusMessage = create<string | undefined>(() => undefined);

let timer: ReturnType<typeof setTimeout> | undefined;

export function showStatus(message: string): void {
  useStatusMessage.setState(message);
  clearTimeout(timer);
  timer = setTimeout(() => useStatusMessage.setState(undefined), VISIBLE_MS);
}

/** Runs `work`, and shows the first line of its error in the status bar if it fails. */
export function reportingFailure(work: () => Promise<unknown>): void {
  work().catch((error: Error) => showStatus(error.message.split('\n', 1)[0]!));
}
