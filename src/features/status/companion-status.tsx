import { useState, type ReactElement } from 'react';
import { useCompanion } from '../../state/connections/companion';
import { connectNamed, joinCompanion, nameOf } from '../../state/connections/join-companion';
import { useRunner } from '../../state/engine/use-runner';
import { useOffer } from '../../ui/commands/offers';
import { Button } from '../../ui/controls/button';
import { Input, Remark } from '../../ui/controls/fields';
import { Popover } from '../../ui/controls/popover';
import { Problem } from '../../ui/layout/pane';
import styles from './status-bar.module.css';

const WORDS = { absent: 'not paired', paired: 'paired', stopped: 'stopped' };
const reloadLabel = (taps: unknown[]): string =>
  `Reload the ${taps.length === 1 ? 'tap’s' : 'taps’'} traffic`;

const reloadTaps = async (): Promise<unknown> => (await import('../../state/connections/taps')).showTaps();

export function CompanionStatus(): ReactElement {
  const { phase, taps } = useCompanion();
  useOffer(phase === 'paired' && taps.length > 0 ? reloadLabel(taps) : undefined, reloadTaps);
  const trigger = (
    <button type="button" className={styles.companion} data-phase={phase}>
      Companion: {WORDS[phase]}
    </button>
  );
  return (
    <Popover label="Companion" command="connect.companion" align="end" trigger={trigger}>
      <Remark>
        The companion is the wirelens command, running on your machine. It reaches servers without CORS,
        starts stdio servers, and receives push notifications.
      </Remark>
      {phase === 'paired' ? <Paired /> : <PairingForm />}
    </Popover>
  );
}

function Paired(): ReactElement {
  const { host, hello, taps } = useCompanion();
  const { targets } = hello!;
  const { run, error } = useRunner();
  return (
    <div className={styles.pairing}>
      <p>This page is paired with the companion at {host}.</p>
      {targets.map((target, index) => (
        <Button key={index} onClick={() => run(() => connectNamed(target))}>
          {target.address.startsWith('stdio:') ? 'Restart' : 'Reconnect to'} {nameOf(target)}
        </Button>
      ))}
      {taps.length > 0 && <Button onClick={() => run(reloadTaps)}>{reloadLabel(taps)}</Button>}
      <Problem>{error}</Problem>
    </div>
  );
}

function PairingForm(): ReactElement {
  const [printed, setPrinted] = useState('');
  const { run, error, isRunning } = useRunner();
  return (
    <form
      className={styles.pairing}
      onSubmit={(event) => {
        event.preventDefault();
        run(() => joinCompanion(printed));
      }}
    >
      <pre>wirelens --page-origin {location.origin}</pre>
      <Input
        label="The address that it prints"
        placeholder="http://127.0.0.1:…/#token=…"
        autoComplete="off"
        value={printed}
        onChange={setPrinted}
      />
      <Problem>{error}</Problem>
      <Button type="submit" variant="primary" disabled={isRunning}>
        Pair
      </Button>
    </form>
  );
}
