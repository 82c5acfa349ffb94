import { useRef, type ComponentProps, type ReactElement } from 'react';
import { showStatus } from '../commands/status-message';
import { Button } from './button';
import { useSteady } from './use-steady';

export const JUST_CHANGED =
  'What waits for you has just changed, so nothing was decided. Look, and try again.';

interface SteadyButtonProps extends Omit<ComponentProps<typeof Button>, 'onClick' | 'ref'> {
  /** What it acts on, if that can change while it stays in place. */
  subject?: string;
  onPress: () => void;
}

/** A button that takes no click just after it has appeared or moved, since that click was aimed at something else. */
export function SteadyButton({ subject, onPress, ...props }: SteadyButtonProps): ReactElement {
  const button = useRef<HTMLButtonElement>(null);
  const { isSteady, hasMoved } = useSteady(button, subject);
  return (
    <Button
      ref={button}
      // Not `disabled`, which would take the focus away.
      aria-disabled={!isSteady}
      onClick={({ detail: clicks }) => {
        const isAimed = clicks === 0 && subject === undefined;
        if (isAimed || (isSteady && !hasMoved())) onPress();
        else showStatus(JUST_CHANGED);
      }}
      {...props}
    />
  );
}
