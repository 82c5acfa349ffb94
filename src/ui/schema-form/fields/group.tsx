import type { ReactElement, ReactNode } from 'react';
import { blankValue } from '../shape/starting-values';
import { vacancyLabel } from '../shape/wording';
import { ValueChips } from './chips';
import type { ControlProps } from './control-props';
import styles from './fields.module.css';

interface GroupProps extends ControlProps {
  action?: ReactNode;
  children: ReactNode;
}

/** The parts of an object or an array, over a line that tells absent, empty and null apart. */
export function Group({ action, children, ...props }: GroupProps): ReactElement {
  const { shape, value, presence, ids } = props;
  const isVacant = value === undefined || ['null', '{}', '[]'].includes(value);
  const hasFooter = action || isVacant || shape.nullable || presence === 'optional';
  return (
    <fieldset className={styles.group} aria-labelledby={ids.label} aria-describedby={ids.notes}>
      {children}
      {hasFooter && (
        <div className={styles.footer}>
          {action}
          <span className={styles.vacancy}>{isVacant && vacancyLabel(shape, value)}</span>
          <ValueChips {...props} empty={blankValue(shape)} />
        </div>
      )}
    </fieldset>
  );
}
