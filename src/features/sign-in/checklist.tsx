import { Circle, CircleCheck, CircleDot, CircleMinus, CircleX } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Step } from '../../core/auth/oauth/state';
import { showRow } from '../../state/view';
import { CopyableCode } from '../../ui/controls/copy-button';
import styles from './checklist.module.css';

const MARKS = {
  ahead: [Circle, 'not reached'],
  running: [CircleDot, 'under way'],
  done: [CircleCheck, 'done'],
  skipped: [CircleMinus, 'skipped'],
  failed: [CircleX, 'failed'],
} as const;

export function Checklist({ steps }: { steps: Step[] }): ReactElement {
  return (
    <ol aria-label="Sign-in steps" className={styles.list}>
      {steps.map(({ name, state, text, fix, row }) => {
        const [Icon, label] = MARKS[state];
        return (
          <li key={name} data-state={state}>
            <Icon size={14} role="img" aria-label={label} />
            {row === undefined ? (
              <span>{name}</span>
            ) : (
              <button type="button" title="Show the row" onClick={() => showRow(row)}>
                {name}
              </button>
            )}
            <div role={state === 'failed' ? 'alert' : undefined}>
              <p title={text}>{text}</p>
              {fix && <CopyableCode text={fix} />}
            </div>
          </li>
        );
      })}
    </ol>
  );
}
