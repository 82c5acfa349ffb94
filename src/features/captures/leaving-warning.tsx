import type { ReactElement } from 'react';
import { counted } from '../../core/model/phrases';
import { useLeaving } from '../../state/captures';
import { Button } from '../../ui/button';
import { Strip } from '../../ui/strip';

/** Asks before a change of capture closes connections on which work is running. */
export function LeavingWarning(): ReactElement | undefined {
  const leaving = useLeaving();
  if (!leaving) return undefined;
  const { running, label, answer } = leaving;
  return (
    <Strip isWarning>
      {counted(running, 'operation')} {running === 1 ? 'is' : 'are'} still running. Leaving this capture
      closes its connections.
      <Button variant="danger" onClick={() => answer(true)}>
        {label} anyway
      </Button>
      <Button onClick={() => answer(false)}>Stay here</Button>
    </Strip>
  );
}
