import { Menu as BaseMenu } from '@base-ui/react/menu';
import type { ReactElement } from 'react';
import styles from './popup.module.css';

export type MenuItem = [label: string, onPick: () => void];

export function Menu({ trigger, items }: { trigger: ReactElement; items: MenuItem[] }): ReactElement {
  return (
    <BaseMenu.Root>
      <BaseMenu.Trigger render={trigger} />
      <BaseMenu.Portal>
        <BaseMenu.Positioner sideOffset={4} align="start" className={styles.positioner}>
          <BaseMenu.Popup className={styles.menu}>
            {items.map(([label, onPick]) => (
              <BaseMenu.Item key={label} className={styles.item} onClick={onPick}>
                {label}
              </BaseMenu.Item>
            ))}
          </BaseMenu.Popup>
        </BaseMenu.Positioner>
      </BaseMenu.Portal>
    </BaseMenu.Root>
  );
}
