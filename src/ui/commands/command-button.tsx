import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';
import { Button } from '../controls/button';
import { capsOf } from '../keyboard/chords';
import type { CommandId } from './definitions';
import { runCommand, useCommand } from './registry';
import { reportingFailure } from './status-message';

interface CommandButtonProps extends Omit<ComponentProps<typeof Button>, 'onClick' | 'disabled'> {
  command: CommandId;
  target?: string;
  /** Makes it an icon button, whose accessible name is the command's title. */
  icon?: LucideIcon;
  /** Wraps the run, so that the caller can show a failure beside the button instead of in the status bar. */
  runWith?: (work: () => Promise<unknown>) => void;
}

/** Runs a command, and is disabled while that is unavailable. Its tooltip gives the command's title and shortcut. */
export function CommandButton(props: CommandButtonProps): ReactElement {
  const { command, target, icon: Icon, runWith = reportingFailure, children, ...rest } = props;
  const { title, keys, isDisabled } = useCommand(command, target);
  return (
    <Button
      aria-label={Icon && title}
      title={keys ? `${title} (${capsOf(keys)})` : Icon && title}
      disabled={isDisabled}
      onClick={() => runWith(() => runCommand(command, 'button', target))}
      {...rest}
    >
      {Icon ? <Icon size={13} /> : children}
    </Button>
  );
}
