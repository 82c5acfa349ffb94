import { Tabs as BaseTabs } from '@base-ui/react/tabs';
import { clsx } from 'clsx';
import type { ReactElement, ReactNode } from 'react';
import styles from '../layout/pane.module.css';

interface TabsProps<T extends string> {
  label: string;
  tabs: readonly T[];
  value: T;
  onChange: (value: T) => void;
  renderTab?: (tab: T) => ReactNode;
  /** Shown at the far end of the bar. */
  aside?: ReactNode;
  className?: string | undefined;
  children: ReactNode;
}

/** A pane with a bar of tabs. Its children are the content of the current one. */
export function Tabs<T extends string>(props: TabsProps<T>): ReactElement {
  const { label, tabs, value, onChange, renderTab, aside, className, children } = props;
  return (
    <BaseTabs.Root
      value={value}
      onValueChange={(tab: T) => onChange(tab)}
      className={clsx(styles.pane, className)}
    >
      <div className={styles.bar}>
        <BaseTabs.List aria-label={label} activateOnFocus className={styles.tabs}>
          {tabs.map((tab) => (
            <BaseTabs.Tab key={tab} value={tab} className={styles.tab}>
              {renderTab?.(tab) ?? tab}
            </BaseTabs.Tab>
          ))}
        </BaseTabs.List>
        {aside}
      </div>
      <BaseTabs.Panel value={value} className={styles.pane}>
        {children}
      </BaseTabs.Panel>
    </BaseTabs.Root>
  );
}
