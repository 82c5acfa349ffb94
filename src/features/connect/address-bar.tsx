import { Popover } from '@base-ui/react/popover';
import { useEffect, useState, type FormEvent, type ReactElement } from 'react';
import { connect } from '../../state/connect';
import { useCommand } from '../../state/use-command';
import { Button } from '../../ui/button';
import styles from './address-bar.module.css';
import { headersFrom } from './header-lines';

/** The address in a `#connect=…` link. It only fills the box: a link alone never sends a request. */
function linkedAddress(): string | undefined {
  return new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('connect') ?? undefined;
}

export function AddressBar(): ReactElement {
  const [address, setAddress] = useState(() => linkedAddress() ?? '');
  const [token, setToken] = useState('');
  const [headerLines, setHeaderLines] = useState('');
  const { run } = useCommand();
  const headerCount = headersFrom(headerLines, '').length;

  useEffect(() => {
    const follow = (): void => setAddress((typed) => linkedAddress() ?? typed);
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);

  function submit(event: FormEvent): void {
    event.preventDefault();
    run(() => connect(address, headersFrom(headerLines, token)));
  }

  return (
    <form className={styles.bar} onSubmit={submit} autoComplete="off" spellCheck={false}>
      <input
        aria-label="Endpoint"
        className={styles.address}
        placeholder="MCP or A2A address"
        inputMode="url"
        value={address}
        onChange={(event) => setAddress(event.target.value)}
      />
      <input
        aria-label="Bearer token"
        className={styles.token}
        placeholder="Bearer token"
        value={token}
        onChange={(event) => setToken(event.target.value)}
      />
      <Popover.Root>
        <Popover.Trigger render={<Button />}>
          Headers{headerCount > 0 && <span className={styles.count}>{headerCount}</span>}
        </Popover.Trigger>
        <Popover.Portal>
          <Popover.Positioner sideOffset={6} className={styles.positioner}>
            <Popover.Popup aria-label="Headers" className={styles.popup}>
              <textarea
                aria-label="Extra headers"
                placeholder="X-Api-Key: …"
                spellCheck={false}
                value={headerLines}
                onChange={(event) => setHeaderLines(event.target.value)}
              />
              <p>One a line, as Name: value. They go only to the address’s origin, and are not stored.</p>
            </Popover.Popup>
          </Popover.Positioner>
        </Popover.Portal>
      </Popover.Root>
      <Button type="submit" variant="primary">
        Connect
      </Button>
    </form>
  );
}
