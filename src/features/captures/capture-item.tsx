import { Trash2 } from 'lucide-react';
import { useRef, useState, type ReactElement } from 'react';
import { byteSize, clip, counted, joined } from '../../core/model/phrases';
import type { CaptureListing } from '../../core/workspace/workspace';
import { changeCapture, leaveCapture, useIsPartial, useWorkspace } from '../../state/captures';
import { workspace } from '../../state/engine/client';
import type { Runner } from '../../state/engine/use-runner';
import { useCommandHandlers } from '../../ui/commands/registry';
import { Button, IconButton } from '../../ui/controls/button';
import { Input, Remark } from '../../ui/controls/fields';
import { dateTimeText } from '../../ui/format/units';
import styles from './captures.module.css';

/** A stored capture in the list, to rename, open or delete. */
export function CaptureItem({ capture, run }: { capture: CaptureListing; run: Runner['run'] }): ReactElement {
  const { id, name, servers, startedAt, updatedAt, rows, size, hasCredentials, remarks } = capture;
  const isOpen = useWorkspace((status) => status.id === id);
  const isOpening = useIsPartial() && isOpen;
  const [typed, setTyped] = useState(name ?? '');
  const open = (): Promise<unknown> => changeCapture(() => workspace.reopen(id), 'Open');
  const remove = (): Promise<unknown> => changeCapture(() => workspace.delete(id), 'Delete');
  const nameBox = useRef<HTMLInputElement>(null);
  const deleteButton = useRef<HTMLButtonElement>(null);
  // Deleting closes the connections, so the palette only leads to the button.
  useCommandHandlers(
    {
      'capture.rename': { run: () => (nameBox.current!.focus(), nameBox.current!.select()) },
      'capture.delete': { run: () => deleteButton.current!.focus() },
    },
    id,
  );
  return (
    <li className={styles.capture} aria-current={isOpen}>
      <Input
        ref={nameBox}
        aria-label="Name"
        title="Type to name it"
        placeholder={servers.join(', ') || 'Unnamed'}
        value={typed}
        onChange={(value) => {
          setTyped(value);
          run(() => workspace.rename(id, value));
        }}
      />
      <Button disabled={isOpen} onClick={() => run(() => leaveCapture('Open', open))}>
        {isOpen ? 'Shown' : 'Open'}
      </Button>
      <IconButton
        ref={deleteButton}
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
          isOpening ? 'opening…' : remarks?.[0] && clip(remarks[0], 90),
        )}
      </Remark>
    </li>
  );
}
