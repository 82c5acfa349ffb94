import { useEffect, useEffectEvent, useRef, type ReactElement } from 'react';
import type { Route } from '../../core/capture/records';
import { placeholdersIn } from '../../core/formats/config/placeholders';
import { useHasConnected } from '../../state/engine/queries';
import { expectConnection } from '../../state/load-ahead';
import { runCommand, useCommandHandlers, type CommandSource } from '../../ui/commands/registry';
import { Button } from '../../ui/controls/button';
import { Input, Select } from '../../ui/controls/fields';
import { focusPane } from '../../ui/keyboard/pane-focus';
import styles from './address-bar.module.css';
import { withAddress, withoutCredentials } from './address-origins';
import { ConnectOptions } from './connect-options';
import { PasteSummary } from './paste-summary';
import { useAddressBox } from './use-address-box';
import { linkedAddress } from './use-address-form';

const ROUTES: [Route | '', string][] = [
  ['', 'Auto'],
  ['direct', 'Direct'],
  ['relay', 'Relay'],
];

/** The form at the top of the page that connects to a server. */
export function AddressBar(): ReactElement {
  const { form, edit, question, values, setValues, paste, pick, connect } = useAddressBox();
  useEffect(() => expectConnection(form.address), [form.address]);

  const followLink = useEffectEvent(() => edit(withAddress(form, linkedAddress() ?? form.address)));
  useEffect(() => {
    const follow = (): void => followLink();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);

  // A server from the command line needs no address, so the empty box leaves the keys to the shortcuts.
  const addressBox = useRef<HTMLInputElement>(null);
  const hasConnected = useHasConnected();
  useEffect(() => {
    if (hasConnected && addressBox.current!.value === '') addressBox.current!.blur();
  }, [hasConnected]);

  function connectAsTyped(source: CommandSource): void {
    if (source === 'keyboard' && !form.address.trim()) focusPane('address');
    else connect();
  }
  useCommandHandlers({ 'connect.submit': { run: connectAsTyped } });

  return (
    <form
      className={styles.bar}
      autoComplete="off"
      spellCheck={false}
      onSubmit={(event) => {
        event.preventDefault();
        void runCommand('connect.submit', 'button');
      }}
    >
      <Input
        ref={addressBox}
        aria-label="Endpoint"
        className={styles.address}
        placeholder="MCP or A2A address, curl or mcp.json"
        inputMode="url"
        value={form.address}
        onChange={(value) => edit({ ...form, address: value })}
        onPaste={paste}
      />
      <Input
        aria-label="Bearer token"
        className={placeholdersIn(form.token)[0] === form.token ? styles.token : styles.hiddenToken}
        placeholder="Bearer token"
        value={form.token}
        onChange={(value) => edit({ ...form, token: value })}
      />
      <ConnectOptions form={form} onChange={edit} />
      <Select
        aria-label="Route"
        title="Auto sends requests from the browser, and through the companion’s relay if the browser blocks them."
        className={styles.route}
        options={ROUTES}
        value={form.pins.route ?? ''}
        onChange={(route) => edit({ ...form, pins: { ...form.pins, route: route || undefined } })}
      />
      <Button type="submit" variant="primary">
        Connect
      </Button>
      {question && (
        <div role="status" className={styles.question}>
          {question.type === 'move' ? (
            <>
              <p>
                Your credentials were for {question.from}. Send them to {question.to} too?
              </p>
              <Button onClick={() => connect(withoutCredentials(form))}>Clear them</Button>
              <Button onClick={() => connect(form)}>Use them</Button>
            </>
          ) : (
            <PasteSummary
              {...question}
              onPick={(index) => pick(question.pasted, index)}
              values={values}
              onChange={setValues}
            />
          )}
        </div>
      )}
    </form>
  );
}
