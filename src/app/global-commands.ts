import { useLayoutEffect } from 'react';
import { askForNewCapture } from '../state/captures';
import { compareCatalogs, stopComparing, useCompare } from '../state/compare';
import { connectDemo, disconnect } from '../state/connections/connect';
import { openSignIn } from '../state/connections/sign-in';
import { useDraft } from '../state/drafts/drafts';
import { useActiveConnection, useHasConnected, useOpenConnections } from '../state/engine/queries';
import { useRunner } from '../state/engine/use-runner';
import { useView } from '../state/view';
import { applyScheme, SCHEMES } from '../ui/color-scheme';
import { runCommand, useCommandHandlers, whenHandled } from '../ui/commands/registry';
import { focusPane } from '../ui/keyboard/pane-focus';

/** Handles the commands that do not depend on any one view being on screen. */
export function GlobalCommands(): undefined {
  const hasConnected = useHasConnected();
  const active = useActiveConnection();
  const open = useOpenConnections();
  const next = open[(open.findIndex(({ id }) => id === active?.id) + 1) % open.length];
  const isComparing = useCompare(({ compared }) => compared !== undefined);
  const demo = useRunner();
  const [storedScheme, setScheme] = useDraft<unknown>('theme', undefined);
  const scheme = SCHEMES.find((name) => name === storedScheme);
  useLayoutEffect(() => applyScheme(scheme), [scheme]);

  /** The sign-in panel does it, since it also forgets what was typed there. */
  async function signOut(id: string): Promise<void> {
    openSignIn({ id });
    await whenHandled('connect.signOut', id);
    await runCommand('connect.signOut', 'keyboard', id);
  }

  useCommandHandlers({
    'go.address': { run: () => focusPane('address') },
    'connect.demo': { isDisabled: demo.isRunning, run: () => demo.run(connectDemo) },
    'connect.demoQuote': {
      isDisabled: demo.isRunning,
      run: () => demo.run(async () => (await import('./first-quote')).watchQuote()),
    },
    'connect.next': { isDisabled: open.length < 2, run: () => useView.setState({ connection: next!.id }) },
    'connect.signIn': { isDisabled: !active?.signIn, run: () => openSignIn({ id: active!.signIn!.id }) },
    'connect.signOut': { isDisabled: !active?.signIn?.isSignedIn, run: () => signOut(active!.signIn!.id) },
    'connect.close': { isDisabled: !active, run: () => disconnect(active!.id) },
    'compare.catalogs': { isDisabled: !hasConnected, run: compareCatalogs },
    'compare.stop': { isDisabled: !isComparing, run: stopComparing },
    'theme.dark': { run: () => setScheme('dark') },
    'theme.light': { run: () => setScheme('light') },
    'theme.system': { run: () => setScheme(undefined) },
    'capture.new': { run: askForNewCapture },
  });
}
