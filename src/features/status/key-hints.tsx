import type { ReactElement } from 'react';
import type { CommandId } from '../../ui/commands/definitions';
import { getCommand, runCommand } from '../../ui/commands/registry';
import { reportingFailure, useStatusMessage } from '../../ui/commands/status-message';
import { KeyCaps } from '../../ui/keyboard/key-caps';
import styles from './status-bar.module.css';

/** The last command's status message, and the buttons that open the palette and the list of shortcuts. */
export function KeyHints(): ReactElement {
  return (
    <div className={styles.hints}>
      <span aria-live="polite">{useStatusMessage()}</span>
      <KeyHint command="help.palette" label="Commands" />
      <KeyHint command="help.keys" label="Keys" />
    </div>
  );
}

function KeyHint({ command, label }: { command: CommandId; label: string }): ReactElement {
  return (
    <button type="button" onClick={() => reportingFailure(() => runCommand(command, 'button'))}>
      {label} <KeyCaps keys={getCommand(command).keys!} />
    </button>
  );
}
