import { useId, type ComponentProps, type ReactElement, type ReactNode } from 'react';
import styles from './fields.module.css';

interface Labels {
  /** Shown above the control. A control without one needs an `aria-label`. */
  label?: string | undefined;
  hint?: ReactNode;
}

/** A native control's props, with `onChange` called with the value instead of an event. */
export type FieldProps<Tag extends 'input' | 'select' | 'textarea', T = string> = Labels &
  Omit<ComponentProps<Tag>, 'value' | 'onChange'> & { value: T; onChange: (value: T) => void };

/** The hint stands outside the label, so that it is no part of the control's accessible name. */
export function Labelled({ label, hint, children }: Labels & { children: ReactNode }): ReactNode {
  if (!label) return children;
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

export function Input({ label, hint, onChange, ...props }: FieldProps<'input'>): ReactElement {
  return (
    <Labelled label={label} hint={hint}>
      <input {...props} onChange={(event) => onChange(event.target.value)} />
    </Labelled>
  );
}

export function TextArea({ label, hint, onChange, ...props }: FieldProps<'textarea'>): ReactElement {
  return (
    <Labelled label={label} hint={hint}>
      <textarea {...props} onChange={(event) => onChange(event.target.value)} />
    </Labelled>
  );
}

/** A monospace textarea, for headers, JSON and the like. */
export function CodeArea(props: FieldProps<'textarea'>): ReactElement {
  return <TextArea className={styles.code} spellCheck={false} {...props} />;
}

type SelectProps<T> = FieldProps<'select', T> & { options: (readonly [value: T, label: string])[] };

export function Select<T extends string>(props: SelectProps<T>): ReactElement {
  const { label, hint, options, onChange, ...rest } = props;
  return (
    <Labelled label={label} hint={hint}>
      <select {...rest} onChange={(event) => onChange(event.target.value as T)}>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </Labelled>
  );
}

export function Checkbox({ label, value, onChange }: FieldProps<'input', boolean>): ReactElement {
  const id = useId();
  return (
    <div className={styles.checkbox}>
      <input id={id} type="checkbox" checked={value} onChange={(event) => onChange(event.target.checked)} />
      <label htmlFor={id}>{label}</label>
    </div>
  );
}
