import { useQuery } from '@tanstack/react-query';
import { FolderOpen } from 'lucide-react';
import { useEffect, type ReactElement } from 'react';
import { useLeaveQuestion, useWorkspace } from '../../state/captures';
import { workspace } from '../../state/engine/client';
import { useRunner, type Runner } from '../../state/engine/use-runner';
import { CommandButton } from '../../ui/commands/command-button';
import { runCommand, useCommandHandlers, whenHandled } from '../../ui/commands/registry';
import { IconButton } from '../../ui/controls/button';
import { Remark } from '../../ui/controls/fields';
import { Popover, useClosePopover } from '../../ui/controls/popover';
import { onDemand } from '../../ui/layout/on-demand';
import { Problem } from '../../ui/layout/pane';
import styles from './captures.module.css';

const CaptureItem = onDemand(async () => (await import('./capture-item')).CaptureItem);

/** The list is polled, since other tabs add to it too. */
const REFRESH_MS = 1000;

export function CapturesPopover(): ReactElement {
  const id = useWorkspace((status) => status.id);

  /** Opens the list, and passes the command on to the open capture's item, if the list has one. */
  async function inList(command: 'capture.rename' | 'capture.delete'): Promise<void> {
    await runCommand('capture.list', 'keyboard');
    if (!(await workspace.captures()).some((capture) => capture.id === id)) return;
    await whenHandled(command, id);
    // The popover takes the focus in its first frame.
    await new Promise(requestAnimationFrame);
    await runCommand(command, 'keyboard', id);
  }
  useCommandHandlers({
    'capture.rename': { run: () => inList('capture.rename') },
    'capture.delete': { run: () => inList('capture.delete') },
  });
  return (
    <Popover
      label="Captures"
      command="capture.list"
      align="end"
      trigger={<IconButton icon={FolderOpen} label="Captures" title="Captures: open, rename or delete" />}
    >
      <Captures />
    </Popover>
  );
}

function Captures(): ReactElement {
  const { run, error } = useRunner();
  // The question is a banner, which the popover could cover.
  const close = useClosePopover();
  useEffect(() => useLeaveQuestion.subscribe((question) => question && close()), [close]);
  const listing = useQuery({
    queryKey: ['captures'],
    queryFn: () => workspace.captures(),
    refetchInterval: REFRESH_MS,
  });
  const runAndRefresh: Runner['run'] = (work) => run(() => work().finally(listing.refetch));
  return (
    <>
      <div className={styles.columns}>
        <CommandButton
          command="capture.new"
          runWith={run}
          title="The current capture stays in the list, and its connections are closed."
        >
          New capture
        </CommandButton>
        <CommandButton command="capture.open">Open a file…</CommandButton>
        <CommandButton
          command="capture.mock"
          title="Connects to a mock that answers as its servers did. This capture stays in the list."
        >
          Mock this capture
        </CommandButton>
        <CommandButton command="capture.mockFile">Mock a file…</CommandButton>
      </div>
      <Problem>{error ?? listing.error?.message}</Problem>
      {listing.data?.length === 0 && (
        <Remark>
          Whatever you record or open is kept in this browser, with its secrets masked, and listed here.
        </Remark>
      )}
      <ul className={styles.list}>
        {listing.data?.map((capture) => (
          <CaptureItem key={capture.id} capture={capture} run={runAndRefresh} />
        ))}
      </ul>
    </>
  );
}
