import { clsx } from 'clsx';
import type { ComponentProps, ReactElement } from 'react';
import styles from './button.module.css';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'plain' | 'primary' | 'attention' | 'danger' | 'quiet';
}

export function Button({ variant = 'plain', className, ...props }: ButtonProps): ReactElement {
  return <button type="button" className={clsx(styles.button, styles[variant], className)} {...props} />;
}
