import { Undo2 } from 'lucide-react';
import { useId, type ReactElement } from 'react';
import { Chip } from './chips';
import styles from './fields.module.css';
import { TextBox } from './text-box';

interface WholeValueProps {
  text: string;
  problem: string | undefined;
  onText: (text: string) => void;
  /** Given once fields can show the value. */
  onBack?: () => void;
}

/** The form's value as one text, for when it cannot be split into fields. */
export function WholeValue({ text, problem, onText, onBack }: WholeValueProps): ReactElement {
  const id = useId();
  return (
    <div className={styles.field}>
      <div className={styles.heading}>
        <label id={`${id}label`} htmlFor={id} className={styles.name}>
          JSON
        </label>
        <span id={`${id}hint`} className={styles.hint}>
          object
        </span>
        {onBack && (
          <Chip name="Back to form" field={`${id}label`} onClick={onBack}>
            <Undo2 size={13} />
          </Chip>
        )}
      </div>
      <TextBox
        ids={{ control: id, label: `${id}label`, notes: `${id}hint` }}
        holds="json"
        text={text}
        problem={problem && `Not JSON: ${problem}.`}
        onText={onText}
      />
    </div>
  );
}
