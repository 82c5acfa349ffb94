import { useId, type ComponentProps, type ReactElement, type ReactNode } from 'react';
import styles from './fields.module.css';

interface LabelledProps {
  label: string;
  hint?: ReactNode;
  children: ReactNode;
}

/** A control under its label. The hint stands outside the label, so that it is no part of the control's name. */
export function Labelled({ label, hint, children }: LabelledProps): ReactElement {
  return (
    <div className={styles.labelled}>
      <label>
        <span>{label}</span>
        {children}
      </label>
      {hint && <Remark>{hint}</Remark>}
    </div>
  );
}

export function Remark({ children }: { children: ReactNode }): ReactElement {
  return <p className={styles.remark}>{children}</p>;
}

interface ValueProps<T> {
  value: T;
  onChange: (value: T) => void;
}

type Native<Tag extends 'select' | 'textarea'> = Omit<ComponentProps<Tag>, keyof ValueProps<never>>;

export function Select<T extends string>({
  options,
  onChange,
  ...props
}: Native<'select'> & ValueProps<T> & { options: (readonly [value: T, label: string])[] }): ReactElement {
  return (
    <select {...props} onChange={(event) => onChange(event.target.value as T)}>
      {options.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

/** A monospace textarea, for headers, JSON and the like. */
export function CodeArea({ onChange, ...props }: Native<'textarea'> & ValueProps<string>): ReactElement {
  return (
    <textarea
      className={styles.code}
      spellCheck={false}
      {...props}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

export function Checkbox({ label, value, onChange }: ValueProps<boolean> & { label: string }): ReactElement {
  const id = useId();
  return (
    <div className={styles.checkbox}>
      <input id={id} type="checkbox" checked={value} onChange={(event) => onChange(event.target.checked)} />
      <label htmlFor={id}>{label}</label>
    </div>
  );
}
