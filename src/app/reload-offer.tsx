import type { ReactElement } from 'react';
import { useWorkspace } from '../state/captures';
import { Button } from '../ui/controls/button';
import { Strip } from '../ui/layout/strip';
import { useChunkFailure, type ChunkFailure } from './lost-chunks';

const MESSAGES: Record<ChunkFailure, string> = {
  redeployed: 'Wirelens has been updated, so this tab can no longer load parts of its old version.',
  'host gone': `A part of Wirelens could not be loaded, because ${location.host} is not responding. Reload once it is back.`,
  unexplained: 'A part of Wirelens could not be loaded.',
};

/** Offers a reload after a chunk failed to load. It never reloads by itself, which would cut off running work. */
export function ReloadOffer(): ReactElement | undefined {
  const failure = useChunkFailure();
  const isKept = useWorkspace(({ problem }) => !problem);
  if (!failure) return undefined;
  return (
    <Strip>
      {MESSAGES[failure]} A reload closes the connections and {isKept ? 'keeps' : 'loses'} the capture.
      <Button variant={failure === 'host gone' ? undefined : 'primary'} onClick={() => location.reload()}>
        Reload
      </Button>
    </Strip>
  );
}
