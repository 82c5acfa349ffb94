import {
  cloneElement,
  createContext,
  use,
  useRef,
  useState,
  type ComponentProps,
  type ReactElement,
  type ReactNode,
} from 'react';
import type { CommandId } from '../commands/definitions';
import { runCommand, useCommandHandlers, type CommandSource } from '../commands/registry';
import { ErrorBoundary } from '../layout/error-boundary';
import { onDemand } from '../layout/on-demand';
import { Problem } from '../layout/pane';

const Popup = onDemand(async () => (await import('./popup')).Popup);

const Closing = createContext(() => {});

/** Lets a popover's content close it. */
export const useClosePopover = (): (() => void) => use(Closing);

interface PopoverProps {
  /** The button that opens it. */
  trigger: ReactElement<ComponentProps<'button'>>;
  label: string;
  /** The command that opens it, which is available while the trigger is enabled. */
  command: CommandId;
  align?: 'start' | 'center' | 'end';
  children: ReactNode;
}

export function Popover({ trigger, label, command, align, children }: PopoverProps): ReactElement {
  const button = useRef<HTMLButtonElement>(null);
  const [opened, setOpened] = useState<{ anchor: HTMLElement; returnFocusTo: HTMLElement }>();
  const close = (): void => setOpened(undefined);

  function open(source: CommandSource): void {
    const [anchor, focused] = [button.current!, document.activeElement as HTMLElement];
    const returnFocusTo = source === 'keyboard' && focused !== document.body ? focused : anchor;
    if (!opened) setOpened({ anchor, returnFocusTo });
  }
  useCommandHandlers({ [command]: { isDisabled: trigger.props.disabled, run: open } });

  return (
    <>
      {cloneElement(trigger, {
        ref: button,
        'aria-haspopup': 'dialog',
        'aria-expanded': opened !== undefined,
        onClick: () => (opened ? close() : void runCommand(command, 'button')),
      })}
      {opened && (
        <ErrorBoundary fallback={({ message }) => <Problem>{message}</Problem>}>
          <Popup {...opened} label={label} align={align} onClose={close}>
            <Closing value={close}>{children}</Closing>
          </Popup>
        </ErrorBoundary>
      )}
    </>
  );
}
