import { Play } from 'lucide-react';
import { useEffect, type ReactElement, type ReactNode } from 'react';
import { useIsPartial, useIsRestoring } from '../../state/captures';
import { CommandButton } from '../../ui/commands/command-button';
import { focusPane } from '../../ui/keyboard/pane-focus';
import { Hint } from '../../ui/layout/pane';
import { RecentServers } from './recent-servers';
import styles from './welcome.module.css';

export function DemoButton({ variant }: { variant?: 'primary' }): ReactElement {
  return (
    <CommandButton command="connect.demo" variant={variant}>
      <Play size={12} />
      Try the demo
    </CommandButton>
  );
}

/** Its children come before the recent servers. */
export function Welcome({ children }: { children?: ReactNode }): ReactElement {
  const [isRestoring, isPartial] = [useIsRestoring(), useIsPartial()];
  return isRestoring || isPartial ? <Hint>Opening…</Hint> : <FirstSteps>{children}</FirstSteps>;
}

function FirstSteps({ children }: { children: ReactNode }): ReactElement {
  // Focuses the address box, or the first letters of an address would be taken for shortcuts.
  useEffect(() => {
    if (document.activeElement === document.body) focusPane('address');
  }, []);
  return (
    <div className={styles.welcome}>
      <h2>See what your server says, as it says it</h2>
      <p>
        Paste the address of an MCP server or an A2A agent above. Every frame lands here, and you can cancel,
        approve or steer a task while it runs.
      </p>
      <dl>
        <dt>MCP</dt>
        <dd>http://localhost:3000/mcp</dd>
        <dt>A2A</dt>
        <dd>http://localhost:9999</dd>
        <dt>stdio</dt>
        <dd>wirelens -- node server.js</dd>
      </dl>
      {children}
      <RecentServers />
      <div className={styles.demo}>
        <DemoButton variant="primary" />
        <span>It runs inside this page, with no server. Or drop a capture or a HAR file here.</span>
      </div>
    </div>
  );
}
