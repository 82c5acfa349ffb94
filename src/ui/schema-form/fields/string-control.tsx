import type { ReactElement } from 'react';
import { vacancyLabel } from '../shape/wording';
import { ValueChips } from './chips';
import type { ControlProps } from './control-props';
import { TextBox } from './text-box';

export function StringControl(props: ControlProps<'string'>): ReactElement {
  const { shape, value, onChange, presence, ids } = props;
  const text = value?.startsWith('"') ? (JSON.parse(value) as string) : '';
  return (
    <TextBox
      ids={ids}
      holds="string"
      required={presence === 'required'}
      text={text}
      placeholder={text ? undefined : vacancyLabel(shape, value)}
      onText={(typed) =>
        onChange(typed === '' && presence === 'optional' ? undefined : JSON.stringify(typed))
      }
    >
      <ValueChips {...props} empty={'""'} />
    </TextBox>
  );
}
