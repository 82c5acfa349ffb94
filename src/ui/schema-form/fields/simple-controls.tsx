import type { ReactElement } from 'react';
import { arrayText, elementsOf } from '../../../core/json/text';
import type { Option } from '../shape/shape';
import { displayValue, emptyLabel, optionLabel } from '../shape/wording';
import { ValueChips } from './chips';
import { Group } from './container-controls';
import type { ControlProps } from './control-props';
import styles from './fields.module.css';
import { TextBox } from './text-box';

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
      value={value === undefined ? '' : displayValue(value)}
      data-vacant={value === undefined}
      aria-required={presence === 'required'}
      aria-describedby={ids.notes}
      onChange={({ target }) =>
        onChange(options.find((option) => displayValue(option.value) === target.value)?.value)
      }
    >
      {presence !== 'fixed' && <option value="">{emptyLabel(shape, undefined)}</option>}
      {options.map((option) => (
        <option key={option.value} value={displayValue(option.value)}>
          {optionLabel(option)}
        </option>
      ))}
    </select>
  );
}

export function StringControl(props: ControlProps<'string'>): ReactElement {
  const { shape, value, onChange, presence, ids } = props;
  const text = value?.startsWith('"') ? (JSON.parse(value) as string) : '';
  return (
    <TextBox
      ids={ids}
      holds="string"
      required={presence === 'required'}
      text={text}
      placeholder={text ? undefined : emptyLabel(shape, value)}
      onText={(typed) =>
        onChange(typed === '' && presence === 'optional' ? undefined : JSON.stringify(typed))
      }
    >
      <ValueChips {...props} empty={'""'} />
    </TextBox>
  );
}

export function ChecklistControl(props: ControlProps<'checklist'>): ReactElement {
  const { shape, value, onChange, presence } = props;
  const ticked = elementsOf(value ?? '');

  function toggle(option: string): void {
    const next = ticked.includes(option) ? ticked.filter((other) => other !== option) : [...ticked, option];
    onChange(next.length === 0 && presence === 'optional' ? undefined : arrayText(next));
  }

  return (
    <Group {...props}>
      <div className={styles.checklist}>
        {shape.options.map((option) => (
          <label key={option.value}>
            <input
              type="checkbox"
              checked={ticked.includes(option.value)}
              onChange={() => toggle(option.value)}
            />
            {optionLabel(option)}
          </label>
        ))}
      </div>
    </Group>
  );
}
