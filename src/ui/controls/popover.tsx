import {
  cloneElement,
  createContext,
  use,
  useState,
  type ComponentProps,
  type ReactElement,
  type ReactNode,
} from 'react';
import { ErrorBoundary } from '../layout/error-boundary';
import { onDemand } from '../layout/on-demand';
import { Problem } from '../layout/pane';

const Popup = onDemand(async () => (await import('./popup')).Popup);

const Closing = createContext(() => {});

/** For what is inside one. */
export const useClosePopover = (): (() => void) => use(Closing);

interface PopoverProps {
  /** The button that opens it. */
  trigger: ReactElement<ComponentProps<'button'>>;
  label: string;
  align?: 'start' | 'center' | 'end';
  children: ReactNode;
}

export function Popover({ trigger, label, align, children }: PopoverProps): ReactElement {
  const [anchor, setAnchor] = useState<HTMLElement>();
  const close = (): void => setAnchor(undefined);
  return (
    <>
      {cloneElement(trigger, {
        'aria-haspopup': 'dialog',
        'aria-expanded': anchor !== undefined,
        onClick: ({ currentTarget }) => setAnchor(anchor ? undefined : currentTarget),
      })}
      {anchor && (
        <ErrorBoundary fallback={({ message }) => <Problem>{message}</Problem>}>
          <Popup anchor={anchor} label={label} align={align} onClose={close}>
            <Closing value={close}>{children}</Closing>
          </Popup>
        </ErrorBoundary>
      )}
    </>
  );
}
