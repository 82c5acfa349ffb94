import type { ReactElement } from 'react';
import { arrayText, elementsOf } from '../../../core/json/text';
import { optionLabel } from '../shape/wording';
import type { ControlProps } from './control-props';
import styles from './fields.module.css';
import { Group } from './group';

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
