import { Menu } from '@base-ui/react/menu';
import type { ReactElement } from 'react';
import styles from '../controls/popup.module.css';
import type { CommandId } from './definitions';
import { getCommand, runCommand } from './registry';

interface CommandMenuProps {
  trigger: ReactElement;
  commands: CommandId[];
  /** Wraps each run, so that the caller can show a failure beside the menu. */
  runWith: (work: () => Promise<unknown>) => void;
}

export function CommandMenu({ trigger, commands, runWith }: CommandMenuProps): ReactElement {
  return (
    <Menu.Root>
      <Menu.Trigger render={trigger} />
      <Menu.Portal>
        <Menu.Positioner sideOffset={4} align="start" className={styles.positioner}>
          <Menu.Popup className={styles.menu}>
            {commands.map((id) => (
              <Menu.Item
                key={id}
                className={styles.item}
                onClick={() => runWith(() => runCommand(id, 'button'))}
              >
                {getCommand(id).title}
              </Menu.Item>
            ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
