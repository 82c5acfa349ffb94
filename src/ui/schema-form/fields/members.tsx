import type { ReactElement } from 'react';
import { membersOf } from '../../../core/json/text';
import { editMember } from '../shape/edit-member';
import { ANY, type Shape } from '../shape/shape';
import type { ContainerProps } from './control-props';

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
