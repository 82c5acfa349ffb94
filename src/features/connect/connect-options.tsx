import type { ReactElement } from 'react';
import type { Pins, ProtocolId } from '../../core/capture/records';
import { PINNABLE } from '../../core/engine/connections/pinnable';
import { transportName } from '../../core/model/phrases';
import { Button } from '../../ui/controls/button';
import { Checkbox, CodeArea, Input, Select } from '../../ui/controls/fields';
import { Popover } from '../../ui/controls/popover';
import styles from './address-bar.module.css';
import type { AddressForm } from './address-form';

const DETECT = ['', 'Detect'] as const;
const PROTOCOLS: (readonly [ProtocolId | '', string])[] = [DETECT, ['mcp', 'MCP'], ['a2a', 'A2A']];

interface ConnectOptionsProps {
  form: AddressForm;
  onChange: (form: AddressForm) => void;
}

/** Extra headers, and the protocol, version and transport to use instead of detecting them. */
export function ConnectOptions({ form, onChange }: ConnectOptionsProps): ReactElement {
  const { headerLines, pins } = form;
  const { protocol, version, transport, subprotocol, capabilities } = pins;
  const pin = (changes: Pins): void => onChange({ ...form, pins: { ...pins, ...changes } });
  const count = [...headerLines.split('\n'), protocol, version, transport, subprotocol, capabilities].filter(
    (value) => value?.trim(),
  ).length;
  const { versions = [], transports = [] } = protocol ? PINNABLE[protocol] : {};
  return (
    <Popover
      label="Options"
      command="connect.options"
      trigger={<Button>Options{count > 0 && <span className={styles.count}>{count}</span>}</Button>}
    >
      <CodeArea
        label="Extra headers"
        hint="One per line. They are sent only to the address’s origin."
        placeholder="X-Api-Key: …"
        value={headerLines}
        onChange={(lines) => onChange({ ...form, headerLines: lines })}
      />
      <Checkbox
        label="Keep the credentials and the session id with the capture"
        value={pins.keepsCredentials === true}
        onChange={(keeps) => pin({ keepsCredentials: keeps || undefined })}
      />
      <div className={styles.pins}>
        <Select
          label="Protocol"
          options={PROTOCOLS}
          value={protocol ?? ''}
          onChange={(next) => pin({ protocol: next || undefined, version: undefined, transport: undefined })}
        />
        <Select
          label="Version"
          disabled={!protocol}
          options={[DETECT, ...versions.map((name) => [name, name] as const)]}
          value={version ?? ''}
          onChange={(next) => pin({ version: next || undefined })}
        />
        <Select
          label="Transport"
          disabled={!protocol}
          options={[
            DETECT,
            ...transports.map(
              (name) => [name, transportName({ protocol: protocol!, transport: name })] as const,
            ),
          ]}
          value={transport ?? ''}
          onChange={(next) => pin({ transport: next || undefined })}
        />
      </div>
      <Input
        label="WebSocket subprotocol"
        placeholder={protocol === 'a2a' ? 'a2a.v1' : 'mcp'}
        value={subprotocol ?? ''}
        onChange={(value) => pin({ subprotocol: value.trim() || undefined })}
      />
      {protocol !== 'a2a' && (
        <CodeArea
          label="MCP client capabilities"
          hint="As JSON. By default: elicitation, sampling, roots and tasks."
          placeholder={'{"elicitation": {}}'}
          value={capabilities ?? ''}
          onChange={(json) => pin({ capabilities: json || undefined })}
        />
      )}
    </Popover>
  );
}
