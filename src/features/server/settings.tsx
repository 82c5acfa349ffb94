import type { ReactElement } from 'react';
import type { SettingView } from '../../core/engine/connections/index';
import { useScratch } from '../../state/drafts/drafts';
import { engine } from '../../state/engine/client';
import { useSettings } from '../../state/engine/queries';
import { useRunner } from '../../state/engine/use-runner';
import { Button } from '../../ui/controls/button';
import { Checkbox, CodeArea, Labelled, Remark, Select } from '../../ui/controls/fields';
import { Problem } from '../../ui/layout/pane';
import styles from './connection-panel.module.css';

/** A connection's settings, as its protocol's driver describes them. */
export function Settings({ connection }: { connection: string }): ReactElement[] {
  return useSettings(connection).map((setting) => (
    <Setting key={setting.label} connection={connection} setting={setting} />
  ));
}

function Setting({ connection, setting }: { connection: string; setting: SettingView }): ReactElement {
  const { label, hint, control, value } = setting;
  const { run, error, isRunning } = useRunner();
  const [text, setText] = useScratch(`${connection} setting ${label}`, value);
  const set = (next: string): void =>
    run(() => engine.set(connection, label, next).then(() => setText(undefined)));
  const isText = control === 'lines' || control === 'json';
  return (
    <div className={styles.setting}>
      {control === 'switch' && (
        <Checkbox label={label} value={value === 'on'} onChange={(isOn) => set(isOn ? 'on' : 'off')} />
      )}
      {control === 'button' && (
        <Button disabled={isRunning} onClick={() => set('')}>
          {label}
        </Button>
      )}
      {typeof control === 'object' && (
        <Labelled label={label}>
          <Select options={control.options.map((option) => [option, option])} value={value} onChange={set} />
        </Labelled>
      )}
      {isText && (
        <Labelled label={label}>
          <CodeArea value={text} onChange={setText} />
        </Labelled>
      )}
      {hint && <Remark>{hint}</Remark>}
      <Problem>{error}</Problem>
      {isText && text !== value && (
        <Button variant="primary" onClick={() => set(text)}>
          Apply
        </Button>
      )}
    </div>
  );
}
