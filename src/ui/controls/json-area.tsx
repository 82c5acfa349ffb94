import { useId, type ReactElement } from 'react';
import { objectProblem, parseJson } from '../../core/json/parse';
import styles from '../layout/pane.module.css';
import { CodeArea } from './fields';

interface JsonAreaProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  /** An optional object, such as metadata, may be left empty. */
  holds: 'any value' | 'optional object';
  placeholder?: string;
}

function problemWith({ value, holds }: JsonAreaProps): string | undefined {
  if (holds === 'optional object') return value ? objectProblem(value, 'This') : undefined;
  const parsed = parseJson(value);
  return parsed.ok ? undefined : `Not JSON: ${parsed.problem}.`;
}

/** A textarea for JSON, which shows an error while its text is invalid. */
export function JsonArea(props: JsonAreaProps): ReactElement {
  const { label, value, onChange, placeholder } = props;
  const problem = problemWith(props);
  const problemId = useId();
  return (
    <>
      <CodeArea
        aria-label={label}
        aria-invalid={problem !== undefined}
        aria-describedby={problem && problemId}
        placeholder={placeholder}
        value={value}
        onChange={onChange}
      />
      {problem && (
        <span id={problemId} className={styles.problem}>
          {problem}
        </span>
      )}
    </>
  );
}
