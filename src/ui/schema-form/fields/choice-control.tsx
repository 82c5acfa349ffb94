import type { ReactElement } from 'react';
import type { Option } from '../shape/shape';
import { optionLabel, spell, vacancyLabel } from '../shape/wording';
import type { ControlProps } from './control-props';
import styles from './fields.module.css';

export function ChoiceControl({
  shape,
  value,
  onChange,
  presence,
  ids,
}: ControlProps<'choice'>): ReactElement {
  const options: Option[] = shape.nullable ? [...shape.options, { value: 'null' }] : shape.options;
  return (
    <select
      id={ids.control}
      className={styles.select}
      value={value === undefined ? '' : spell(value)}
      data-vacant={value === undefined}
      aria-required={presence === 'required'}
      aria-describedby={ids.notes}
      onChange={({ target }) =>
        onChange(options.find((option) => spell(option.value) === target.value)?.value)
      }
    >
      {presence !== 'fixed' && <option value="">{vacancyLabel(shape, undefined)}</option>}
      {options.map((option) => (
        <option key={option.value} value={spell(option.value)}>
          {optionLabel(option)}
        </option>
      ))}
    </select>
  );
}
