import { ChevronRight } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { membersOf } from '../../../core/json/text';
import { Button } from '../../controls/button';
import { editMember } from '../shape/edit-member';
import { fieldCount, ANY, type Shape } from '../shape/shape';
import type { ContainerProps } from './control-props';
import { Group } from './group';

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

const UNDECLARED: Shape = { ...ANY, hint: 'not in schema' };

/** A field for each property of an object, then one for each member that its schema does not mention. */
export function Members(props: Omit<ContainerProps<'object'>, 'ids'>): ReactElement {
  const { Field, shape, value, onChange, presence } = props;
  const members = new Map(membersOf(value ?? ''));
  const declared = new Set(shape.properties.map(({ key }) => key));
  const undeclared = [...members.keys()].filter((key) => !declared.has(key));

  function edit(key: string, member: string | undefined): void {
    onChange(editMember(shape, value, { key, value: member, optional: presence === 'optional' }));
  }

  return (
    <>
      {shape.properties.map((property) => (
        <Field
          key={property.key}
          name={property.key}
          shape={property.shape}
          presence={property.required ? 'required' : 'optional'}
          value={members.get(property.key)}
          onChange={(member) => edit(property.key, member)}
        />
      ))}
      {undeclared.map((key) => (
        <Field
          key={key}
          name={key}
          shape={UNDECLARED}
          presence="fixed"
          value={members.get(key)}
          onChange={(member) => edit(key, member)}
          onRemove={() => edit(key, undefined)}
        />
      ))}
    </>
  );
}
