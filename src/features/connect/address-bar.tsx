import {
  useEffect,
  useEffectEvent,
  useRef,
  useState,
  type ClipboardEvent,
  type ReactElement,
  type ReactNode,
} from 'react';
import type { Route } from '../../core/capture/records';
import { refusal } from '../../core/engine/refusal';
import { readPasted, type PastedTarget } from '../../core/formats/pasted';
import { originOf, parseAddress } from '../../core/net/address';
import { UsageError } from '../../core/net/usage-error';
import { connectAfresh } from '../../state/connect';
import { remember } from '../../state/recents';
import { useView } from '../../state/view';
import { Button } from '../../ui/button';
import { Select } from '../../ui/labelled';
import { Suggestions } from '../../ui/suggestions';
import styles from './address-bar.module.css';
import { filledFrom, headersOf, targetsOf, type AddressForm } from './address-form';
import { ConnectOptions } from './connect-options';
import { linkedAddress, useAddressForm } from './use-address-form';

const ROUTES: [Route | '', string][] = [
  ['', 'Auto'],
  ['direct', 'Direct'],
  ['relay', 'Relay'],
];

function reportingMistakes(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    useView.setState({ failure: refusal(error.message), failedTarget: undefined });
  }
}

export function AddressBar(): ReactElement {
  const [form, setForm] = useAddressForm();
  const [question, ask] = useState<ReactNode>();
  /** Where each value that is in the fields has been sent. */
  const sentTo = useRef(new Map<string, string[]>());

  function edit(next: AddressForm): void {
    ask(undefined);
    setForm(next);
  }

  const followLink = useEffectEvent(() => edit({ ...form, address: linkedAddress() ?? form.address }));
  useEffect(() => {
    const follow = (): void => followLink();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);

  function submit(given: AddressForm, isConfirmed: boolean): void {
    edit(given);
    const targets = targetsOf(given);
    const values = headersOf(given).map(([, value]) => value);
    const origins =
      values.length > 0 ? targets.map(({ address }) => originOf(parseAddress(address).href)) : [];
    const earlier = values
      .map((value) => sentTo.current.get(value))
      .find((known) => known && origins.some((origin) => !known.includes(origin)));
    if (earlier && !isConfirmed) {
      return ask(
        <>
          <p>
            Your token and headers were for {earlier.at(-1)}. Is {origins.join(', ')} to get them too?
          </p>
          <Button onClick={() => submit({ ...given, token: '', headerLines: '' }, true)}>Clear them</Button>
          <Button onClick={() => submit(given, true)}>Use them</Button>
        </>,
      );
    }
    for (const value of values) sentTo.current.set(value, [...(sentTo.current.get(value) ?? []), ...origins]);
    // Each failure shows by itself.
    void Promise.allSettled(
      targets.map(async (target) =>
        remember('addresses', { address: (await connectAfresh(target)).address }),
      ),
    );
  }

  /** The box itself would drop the line breaks, on which comments and shell commands depend. */
  function paste(event: ClipboardEvent): void {
    const text = event.clipboardData.getData('text');
    if (!/[\s{]/.test(text.trim())) return;
    const targets = readPasted(text);
    if (targets[0]!.address === text.trim()) return;
    event.preventDefault();
    offer(targets, 0);
  }

  function offer(targets: PastedTarget[], picked: number): void {
    edit(filledFrom(targets[picked]!, form));
    if (targets.length < 2) return;
    ask(
      <Suggestions
        label="Servers in the config"
        values={targets.map(({ name, address }) => name ?? address)}
        onPick={(_, index) => offer(targets, index)}
      />,
    );
  }

  return (
    <form
      className={styles.bar}
      autoComplete="off"
      spellCheck={false}
      onSubmit={(event) => {
        event.preventDefault();
        reportingMistakes(() => submit(form, false));
      }}
    >
      <input
        aria-label="Endpoint"
        className={styles.address}
        placeholder="MCP or A2A address, curl or mcp.json"
        inputMode="url"
        value={form.address}
        onChange={(event) => edit({ ...form, address: event.target.value })}
        onPaste={(event) => reportingMistakes(() => paste(event))}
      />
      <input
        aria-label="Bearer token"
        className={styles.token}
        placeholder="Bearer token"
        value={form.token}
        onChange={(event) => edit({ ...form, token: event.target.value })}
      />
      <ConnectOptions form={form} onChange={edit} />
      <Select
        aria-label="Route"
        title="Auto goes direct, and through the companion’s relay where the browser cannot."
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
          {question}
        </div>
      )}
    </form>
  );
}
