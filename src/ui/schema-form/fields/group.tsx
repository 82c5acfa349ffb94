import type { ReactElement, ReactNode } from 'react';
import { blankValue } from '../shape/starting-values';
import { emptyLabel } from '../shape/wording';
import { ValueChips } from './chips';
import type { ControlProps } from './control-props';
import styles from './fields.module.css';

interface GroupProps extends ControlProps {
  action?: ReactNode;
  children: ReactNode;
}

/** The members of an object or the items of an array, above a footer that tells absent, empty and null apart. */
export function Group({ action, children, ...props }: GroupProps): ReactElement {
  const { shape, value, presence, ids } = props;
  const isEmpty = value === undefined || ['null', '{}', '[]'].includes(value);
  const hasFooter = action || isEmpty || shape.nullable || presence === 'optional';
  return (
    <fieldset className={styles.group} aria-labelledby={ids.label} aria-describedby={ids.notes}>
      {children}
      {hasFooter && (
        <div className={styles.footer}>
          {action}
          <span className={styles.vacancy}>{isEmpty && emptyLabel(shape, value)}</span>
          <ValueChips {...props} empty={blankValue(shape)} />
        </div>
      )}
    </fieldset>
  );
}
