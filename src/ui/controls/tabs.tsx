import { clsx } from 'clsx';
import { useId, useRef, type KeyboardEvent, type ReactElement, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import type { CommandId } from '../commands/definitions';
import { useCommandHandlers } from '../commands/registry';
import { SCROLLABLE } from '../keyboard/conventions';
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
  const id = useId();
  const tabStop = Math.max(tabs.indexOf(value), 0);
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

  /** The arrows go round, and each tab that they reach is shown at once. */
  function onKeyDown(event: KeyboardEvent<HTMLElement>, index: number): void {
    const next = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (next === undefined || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (tabs.at(next) !== value) show(tabs.at(next)!);
    else selectedTab.current!.focus();
  }

  return (
    <div ref={root} className={clsx(styles.pane, className)}>
      <div className={styles.bar}>
        <div role="tablist" aria-label={label} className={styles.tabs}>
          {tabs.map((tab, index) => (
            <button
              key={tab}
              ref={tab === value ? selectedTab : undefined}
              id={`${id}-${index}`}
              type="button"
              role="tab"
              aria-selected={tab === value}
              aria-controls={tab === value ? id : undefined}
              tabIndex={index === tabStop ? 0 : -1}
              className={styles.tab}
              onClick={() => tab !== value && onChange(tab)}
              onKeyDown={(event) => onKeyDown(event, index)}
            >
              {renderTab?.(tab) ?? tab}
            </button>
          ))}
        </div>
        {aside}
      </div>
      <div
        id={id}
        role="tabpanel"
        aria-labelledby={`${id}-${tabStop}`}
        className={styles.pane}
        {...SCROLLABLE}
      >
        {children}
      </div>
    </div>
  );
}
