import type { ReactElement } from 'react';
import { useWorkspace } from '../state/captures';
import { Button } from '../ui/controls/button';
import { Strip } from '../ui/layout/strip';
import { useLoss, type Loss } from './lost-chunks';

const NEWS: Record<Loss, string> = {
  redeployed: 'Wirelens has been updated, so this tab can no longer load parts of its old version.',
  'host gone': `A part of Wirelens could not be loaded, because ${location.host} is not responding. Reload once it is back.`,
  unexplained: 'A part of Wirelens could not be loaded.',
};

/** Only an offer: a reload would cut off whatever is running. */
export function ReloadOffer(): ReactElement | undefined {
  const loss = useLoss();
  const isKept = useWorkspace(({ problem }) => !problem);
  if (!loss) return undefined;
  return (
    <Strip>
      {NEWS[loss]} A reload closes the connections and {isKept ? 'keeps' : 'loses'} the capture.
      <Button variant={loss === 'host gone' ? undefined : 'primary'} onClick={() => location.reload()}>
        Reload
      </Button>
    </Strip>
  );
}
