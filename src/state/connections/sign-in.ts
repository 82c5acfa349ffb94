import { create } from 'zustand';
import { setScratch, useScratch } from '../drafts/drafts';
import { engine } from '../engine/client';

interface SignInPanel {
  /** The sign-in that the user opened. */
  id?: string | undefined;
  /** Connects again, where a connection failed for want of it. */
  again?: (() => Promise<unknown>) | undefined;
  /** It is to start as soon as it shows. */
  startsAtOnce?: boolean;
}

export const useSignInPanel = create<SignInPanel>(() => ({}));

export function openSignIn(panel: SignInPanel & { id: string }): void {
  useSignInPanel.setState(panel, true);
}

/** With a refusal's row, that refusal does not open the panel again. */
export function closeSignIn(dismissedRow?: number): void {
  const { id } = useSignInPanel.getState();
  if (dismissedRow !== undefined) setScratch(dismissalKey(id), dismissedRow);
  useSignInPanel.setState({}, true);
}

const dismissalKey = (id: string | undefined): string => `${id} dismissed refusal`;

export const useDismissedRow = (id: string | undefined): number | undefined =>
  useScratch<number | undefined>(dismissalKey(id), undefined)[0];

/** Beside the page, and so under whatever path that is. */
export const REDIRECT_URI = new URL('oauth-callback.html', location.href).href;

/** Signing in happens in another tab, so that this one keeps its timeline. public/oauth-callback.js reports back. */
export function followSignIns(): void {
  const channel = new BroadcastChannel('wirelens sign-in');
  channel.addEventListener('message', async ({ data }: MessageEvent<{ callback?: string }>) => {
    if (data.callback && (await engine.finishSignIn(data.callback)))
      channel.postMessage({ taken: data.callback });
  });
}
