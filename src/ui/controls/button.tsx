import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';
import styles from './button.module.css';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'plain' | 'primary' | 'attention' | 'danger' | 'quiet';
}

export function Button({ variant = 'plain', className, ...props }: ButtonProps): ReactElement {
  return <button type="button" className={clsx(styles.button, styles[variant], className)} {...props} />;
}

/** A button that looks like a link, for use within text. */
export function LinkButton(props: ComponentProps<'button'>): ReactElement {
  return <button type="button" className="link-button" {...props} />;
}

/** A quiet button that shows only an icon. `label` is its accessible name. */
export function IconButton({
  icon: Icon,
  label,
  ...props
}: ButtonProps & { icon: LucideIcon; label: string }): ReactElement {
  return (
    <Button variant="quiet" aria-label={label} {...props}>
      <Icon size={13} />
    </Button>
  );
}
