import { useQuery } from '@tanstack/react-query';
import { FolderOpen, Trash2 } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { byteSize, clip, counted, joined } from '../../core/model/phrases';
import type { CaptureListing } from '../../core/workspace/workspace';
import { changeCapture, leaveCapture, useWorkspace } from '../../state/captures';
import { workspace } from '../../state/engine/client';
import { useRunner, type Runner } from '../../state/engine/use-runner';
import { CommandButton } from '../../ui/commands/command-button';
import { Button, IconButton } from '../../ui/controls/button';
import { Remark } from '../../ui/controls/fields';
import { Popover } from '../../ui/controls/popover';
import { dateTimeText } from '../../ui/format/units';
import { Problem } from '../../ui/layout/pane';
import styles from './captures.module.css';

/** The list is polled, since other tabs add to it too. */
const REFRESH_MS = 1000;

export function CapturesPopover(): ReactElement {
  return (
    <Popover
      label="Captures"
      command="capture.list"
      align="end"
      trigger={
        <Button>
          <FolderOpen size={13} />
          Captures
        </Button>
      }
    >
      <Captures />
    </Popover>
  );
}

function Captures(): ReactElement {
  const { run, error } = useRunner();
  const listing = useQuery({
    queryKey: ['captures'],
    queryFn: () => workspace.captures(),
    refetchInterval: REFRESH_MS,
  });
  const runAndRefresh: Runner['run'] = (work) => run(() => work().finally(listing.refetch));
  return (
    <>
      <div className={styles.buttons}>
        <CommandButton
          command="capture.new"
          runWith={run}
          title="The current capture stays in the list, and its connections are closed."
        >
          New capture
        </CommandButton>
        <CommandButton command="capture.open">Open a file…</CommandButton>
      </div>
      <Problem>{error ?? listing.error?.message}</Problem>
      {listing.data?.length === 0 && (
        <Remark>
          Whatever you record or open is kept in this browser, with its secrets masked, and listed here.
        </Remark>
      )}
      <ul className={styles.list}>
        {listing.data?.map((capture) => (
          <Capture key={capture.id} capture={capture} run={runAndRefresh} />
        ))}
      </ul>
    </>
  );
}

function Capture({ capture, run }: { capture: CaptureListing; run: Runner['run'] }): ReactElement {
  const { id, name, servers, startedAt, updatedAt, rows, size, hasCredentials, remarks } = capture;
  const isOpen = useWorkspace((status) => status.id === id);
  const [typed, setTyped] = useState(name ?? '');
  const open = (): Promise<unknown> => changeCapture(() => workspace.reopen(id));
  const remove = (): Promise<unknown> => changeCapture(() => workspace.delete(id));
  return (
    <li className={styles.capture} aria-current={isOpen}>
      <input
        aria-label="Name"
        title="Type to name it"
        placeholder={servers.join(', ') || 'Unnamed'}
        value={typed}
        onChange={({ target: { value } }) => {
          setTyped(value);
          run(() => workspace.rename(id, value));
        }}
      />
      <Button disabled={isOpen} onClick={() => run(() => leaveCapture('Open', open))}>
        {isOpen ? 'Shown' : 'Open'}
      </Button>
      <IconButton
        icon={Trash2}

        label="Delete"
        onClick={() => run(() => (isOpen ? leaveCapture('Delete it', remove) : remove()))}
      />
      <Remark>
        {joined(
          // A file with no times starts at 0.
          dateTimeText(startedAt || updatedAt),
          counted(rows, 'row'),
          byteSize(size),
          hasCredentials && 'with credentials',
          remarks?.[0] && clip(remarks[0], 90),
        )}
      </Remark>
    </li>
  );
}
