import type { ReactElement, ReactNode } from 'react';
import styles from './choice-bar.module.css';

interface ChoiceBarProps<T extends string> {
  label: string;
  /** Each value with its wording. */
  choices: Record<T, string>;
  value: T;
  onChange: (value: T) => void;
  /** Said beside the choices. */
  remark: string;
  /** Controls at the far end. */
  children: ReactNode;
}

/** The bar above a view that can show one of a few things. */
export function ChoiceBar<T extends string>({
  label,
  choices,
  value,
  onChange,
  remark,
  children,
}: ChoiceBarProps<T>): ReactElement {
  return (
    <div className={styles.bar}>
      <div role="group" aria-label={label} className={styles.choices}>
        {(Object.keys(choices) as T[]).map((choice) => (
          <button key={choice} type="button" aria-pressed={choice === value} onClick={() => onChange(choice)}>
            {choices[choice]}
          </button>
        ))}
      </div>
      <p title={remark}>{remark}</p>
      {children}
    </div>
  );
}
