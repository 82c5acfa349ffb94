import { ChevronRight } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { Button } from '../../button';
import { fieldCount } from '../shape/shape';
import type { ContainerProps } from './control-props';
import { Group } from './group';
import { Members } from './members';

/** An object with more fields than this starts folded: sooner if it is not being sent. */
const MAX_UNFOLDED = { absent: 12, present: 150 };

export function ObjectControl({ Field, ...props }: ContainerProps<'object'>): ReactElement {
  const { shape, value, ids } = props;
  const isSmall = fieldCount(shape) <= MAX_UNFOLDED[value === undefined ? 'absent' : 'present'];
  // It never folds again, or clearing the last entry would take the field from under the cursor.
  const [isOpen, setOpen] = useState(isSmall);
  if (isSmall && !isOpen) setOpen(true);

  const unfold = (
    <Button variant="quiet" aria-describedby={ids.label} onClick={() => setOpen(true)}>
      <ChevronRight size={13} aria-hidden />
      Show fields
    </Button>
  );

  return (
    <Group {...props} action={!isOpen && unfold}>
      {isOpen && value !== 'null' && <Members {...props} Field={Field} />}
    </Group>
  );
}
