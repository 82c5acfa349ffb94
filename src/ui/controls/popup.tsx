import { Popover } from '@base-ui/react/popover';
import type { ReactElement, ReactNode } from 'react';
import styles from './popup.module.css';

interface PopupProps {
  anchor: HTMLElement;
  returnFocusTo: HTMLElement;
  label: string;
  align: 'start' | 'center' | 'end' | undefined;
  onClose: () => void;
  children: ReactNode;
}

/** A popover's floating panel. It has its own file so that Base UI's positioning code loads on demand. */
export function Popup({ anchor, returnFocusTo, label, align, onClose, children }: PopupProps): ReactElement {
  function onOpenChange(_: boolean, { event }: Popover.Root.ChangeEventDetails): void {
    // A press on the trigger is left to the trigger, which toggles the popover.
    const target = event instanceof FocusEvent ? event.relatedTarget : event.target;
    if (event instanceof KeyboardEvent || !anchor.contains(target as Node | null)) onClose();
  }
  return (
    <Popover.Root open onOpenChange={onOpenChange}>
      <Popover.Portal>
        <Popover.Positioner anchor={anchor} sideOffset={6} align={align} className={styles.positioner}>
          {/* React would pass a submit on to a form around the button. */}
          <Popover.Popup
            aria-label={label}
            className={styles.popover}
            finalFocus={() => (returnFocusTo.isConnected ? returnFocusTo : anchor)}
            onSubmit={(event) => event.stopPropagation()}
          >
            {children}
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}
