import { useId, type ReactElement } from 'react';
import { objectProblem, parseJson } from '../../core/json/parse';
import styles from '../layout/pane.module.css';
import { CodeArea, Labelled, type FieldProps } from './fields';

interface JsonAreaProps extends FieldProps<'textarea'> {
  /** An optional object, such as metadata, may be left empty. */
  holds: 'any value' | 'optional object';
}

function problemWith(value: string, holds: JsonAreaProps['holds']): string | undefined {
  if (holds === 'optional object') return value ? objectProblem(value, 'This') : undefined;
  const parsed = parseJson(value);
  return parsed.ok ? undefined : `Not JSON: ${parsed.problem}.`;
}

/** A textarea for JSON, which shows an error while its text is invalid. */
export function JsonArea({ label, holds, ...props }: JsonAreaProps): ReactElement {
  const problem = problemWith(props.value, holds);
  const problemId = useId();
  return (
    <Labelled label={label}>
      <CodeArea
        aria-label={label}
        aria-invalid={problem !== undefined}
        aria-describedby={problem && problemId}
        {...props}
      />
      {problem && (
        <span id={problemId} className={styles.problem}>
          {problem}
        </span>
      )}
    </Labelled>
  );
}
