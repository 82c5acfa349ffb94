import type { ReactElement } from 'react';
import { CommandButton } from '../../ui/commands/command-button';

/** What to try first in the demo. */
export function DemoHint(): ReactElement {
  return (
    <>
      <p>
        Send check_suppliers and cancel it, or hold_stock and approve it. Then pick pricing-agent above, and
        steer it while it negotiates.
      </p>
      <p>Or let quoting-agent make those calls. You see each hop, and one call is held for you.</p>
      <CommandButton command="connect.demoQuote" variant="primary">
        Watch a quote
      </CommandButton>
    </>
  );
}
