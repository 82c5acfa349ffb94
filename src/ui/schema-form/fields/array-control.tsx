import { Plus } from 'lucide-react';
import { useRef, useState, type ReactElement } from 'react';
import { arrayText, elementsOf } from '../../../core/json/text';
import { Button } from '../../controls/button';
import { someValue } from '../shape/starting-values';
import type { ContainerProps } from './control-props';
import { Group } from './group';

export function ArrayControl({ Field, ...props }: ContainerProps<'array'>): ReactElement {
  const { shape, value, onChange, presence, ids } = props;
  const elements = elementsOf(value ?? '');
  const addButton = useRef<HTMLButtonElement>(null);

  // An item keeps its key when an earlier one is removed, so half-typed text stays with its item.
  const [keptKeys, setKeptKeys] = useState<number[]>([]);
  const firstNewKey = (keptKeys.at(-1) ?? 0) + 1;
  const keys = elements.map((_, index) => keptKeys[index] ?? firstNewKey + index - keptKeys.length);

  function remove(index: number): void {
    const rest = elements.toSpliced(index, 1);
    setKeptKeys(keys.toSpliced(index, 1));
    onChange(rest.length === 0 && presence === 'optional' ? undefined : arrayText(rest));
    addButton.current?.focus({ preventScroll: true });
  }

  const add = (
    <Button
      ref={addButton}
      variant="quiet"
      data-repeatable
      aria-describedby={ids.label}
      onClick={() => onChange(arrayText([...elements, shape.items.defaultValue ?? someValue(shape.items)]))}
    >
      <Plus size={13} aria-hidden />
      Add item
    </Button>
  );

  return (
    <Group {...props} action={add}>
      {elements.map((element, index) => (
        <Field
          key={keys[index]}
          name={`[${index}]`}
          shape={shape.items}
          presence="fixed"
          value={element}
          onChange={(next) => onChange(arrayText(elements.with(index, next ?? someValue(shape.items))))}
          onRemove={() => remove(index)}
        />
      ))}
    </Group>
  );
}
