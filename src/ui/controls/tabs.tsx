import { Tabs as BaseTabs } from '@base-ui/react/tabs';
import { clsx } from 'clsx';
import { useRef, type ReactElement, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import type { CommandId } from '../commands/definitions';
import { useCommandHandlers } from '../commands/registry';
import styles from '../layout/pane.module.css';

interface TabsProps<T extends string> {
  label: string;
  tabs: readonly T[];
  value: T;
  onChange: (value: T) => void;
  /** For each tab, the command that shows it. */
  commands?: Partial<Record<T, CommandId>>;
  renderTab?: (tab: T) => ReactNode;
  /** Shown at the far end of the bar. */
  aside?: ReactNode;
  className?: string | undefined;
  children: ReactNode;
}

/** A pane with a bar of tabs. Its children are the content of the current one. */
export function Tabs<T extends string>(props: TabsProps<T>): ReactElement {
  const { label, tabs, value, onChange, commands, renderTab, aside, className, children } = props;
  const root = useRef<HTMLDivElement>(null);
  const selectedTab = useRef<HTMLButtonElement>(null);

  function show(tab: T): void {
    // The old tab's content is about to go, and the focus would go with it.
    const movesFocus = tab !== value && root.current!.contains(document.activeElement);
    flushSync(() => onChange(tab));
    if (movesFocus) selectedTab.current!.focus();
  }
  useCommandHandlers(
    Object.fromEntries(
      tabs.flatMap((tab) => (commands?.[tab] ? [[commands[tab], { run: () => show(tab) }]] : [])),
    ),
  );

  return (
    <BaseTabs.Root
      ref={root}
      value={value}
      onValueChange={(tab: T) => onChange(tab)}
      className={clsx(styles.pane, className)}
    >
      <div className={styles.bar}>
        <BaseTabs.List aria-label={label} activateOnFocus className={styles.tabs}>
          {tabs.map((tab) => (
            <BaseTabs.Tab
              key={tab}
              ref={tab === value ? selectedTab : undefined}
              value={tab}
              className={styles.tab}
            >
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
