import { create } from 'zustand';
import type { SignInPreset } from '../../core/auth/oauth/options';
import { signInIdOf } from '../../core/auth/sign-in-id';
import { parseAddress } from '../../core/net/address';
import { setScratch, useScratch } from '../drafts/drafts';
import { engine } from '../engine/client';

interface SignInPanel {
  /** The id of the sign-in that the panel shows. The panel is closed while it is undefined. */
  id?: string | undefined;
  /** Repeats the connection attempt that failed because it needed this sign-in. */
  again?: (() => Promise<unknown>) | undefined;
  /** Whether to start signing in as soon as the panel shows. */
  startsAtOnce?: boolean;
  /** Why signing out could not revoke a token. It is shown in the panel's place until it is dismissed. */
  unrevoked?: string | undefined;
}

export const useSignInPanel = create<SignInPanel>(() => ({}));

export function openSignIn(panel: SignInPanel & { id: string }): void {
  useSignInPanel.setState(panel, true);
}

/** If the row of a 401 or 403 is given, that response does not open the panel again. */
export function closeSignIn(dismissedRow?: number): void {
  const { id } = useSignInPanel.getState();
  if (dismissedRow !== undefined) setScratch(dismissalKey(id), dismissedRow);
  useSignInPanel.setState({}, true);
}

const dismissalKey = (id: string | undefined): string => `${id} dismissed refusal`;

export const useDismissedRow = (id: string | undefined): number | undefined =>
  useScratch<number | undefined>(dismissalKey(id), undefined)[0];

/** By the sign-in's id. They may hold a secret, so they are never stored. */
export const useSignInPresets = create<Record<string, SignInPreset>>(() => ({}));

/** Fills the sign-in form for a server, as its client's config says. What the user types there wins. */
export function presetSignIn(address: string, preset: SignInPreset): void {
  useSignInPresets.setState({ [signInIdOf(parseAddress(address))]: preset });
}

/** The callback page is beside index.html, under whatever path the site is hosted. */
export const REDIRECT_URI = new URL('oauth-callback.html', location.href).href;

/** Signing in happens in another tab, so that this one keeps its timeline. public/oauth-callback.js reports back. */
export function followSignIns(): void {
  const channel = new BroadcastChannel('wirelens sign-in');
  channel.addEventListener('message', async ({ data }: MessageEvent<{ callback?: string }>) => {
    if (data.callback && (await engine.finishSignIn(data.callback)))
      channel.postMessage({ taken: data.callback });
  });
}
