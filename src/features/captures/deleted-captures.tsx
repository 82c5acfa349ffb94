import type { ReactElement } from 'react';
import { changeCapture, useWorkspace } from '../../state/captures';
import { workspace } from '../../state/engine';
import { useCommand } from '../../state/use-command';
import { Button } from '../../ui/button';
import { Problem } from '../../ui/pane';
import { Strip } from '../../ui/strip';

/** The captures whose deletion can still be undone. */
export function DeletedCaptures(): ReactElement[] {
  const { deleted = [] } = useWorkspace();
  const { run, error } = useCommand();
  return deleted.map(({ id, name }) => (
    <Strip key={id}>
      Deleted “{name}”.
      <Button onClick={() => run(() => changeCapture(() => workspace.undelete(id)))}>Undo</Button>
      <Button variant="quiet" onClick={() => run(() => changeCapture(() => workspace.remove(id)))}>
        Delete for good
      </Button>
      <Problem>{error}</Problem>
    </Strip>
  ));
}
