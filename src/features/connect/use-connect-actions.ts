import { oneLine } from '../../core/model/phrases';
import { useActions } from '../../state/actions';
import { connectDemo, disconnect } from '../../state/connections/connect';
import { openSignIn } from '../../state/connections/sign-in';
import { useActiveConnection, useOpenConnections } from '../../state/engine/queries';
import { useView } from '../../state/view';
import { focusPane } from '../../ui/keyboard/pane-focus';
import { find, openPopover } from '../../ui/screen-controls';

const pick = (connection: string): void => useView.setState({ connection });

function connectAsTyped(): void {
  const box = find('[aria-label="Endpoint"]') as HTMLInputElement;
  if (box.value.trim()) box.form!.requestSubmit();
  else focusPane('address');
}

export function useConnectActions(): void {
  const active = useActiveConnection();
  const open = useOpenConnections();
  const next = open[(open.findIndex(({ id }) => id === active?.id) + 1) % open.length];
  useActions('Connect', [
    { title: 'Connect to the address', run: connectAsTyped },
    { title: 'Try the demo', run: connectDemo },
    { title: 'Next connection', keys: 's', isDisabled: open.length < 2, run: () => pick(next!.id) },
    ...open.map(({ id, ordinal, name }) => ({
      title: `Switch to ${ordinal + 1} ${oneLine(name, 60)}`,
      isDisabled: id === active?.id,
      run: () => pick(id),
    })),
    { title: 'Headers and options…', run: () => openPopover(/^Options\d*$/, 'header form') },
    {
      title: 'Settings of the connection…',
      isDisabled: !active || active.isObserved || active.phase === 'recorded',
      run: () => openPopover('Settings', '[aria-label="Server"]'),
    },
    {
      title: 'Sign in or out…',
      isDisabled: !active?.signIn,
      run: () => openSignIn({ id: active!.signIn!.id }),
    },
    { title: 'Close the connection', isDisabled: !active, run: () => disconnect(active!.id) },
    { title: 'Companion…', run: () => openPopover(/^Companion:/, 'footer') },
  ]);
}
