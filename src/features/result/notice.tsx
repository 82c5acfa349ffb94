import type { ReactElement } from 'react';
import type { ResultStatus } from '../../core/engine/results/status';
import { isFailure, isUnfinished } from '../../core/model/operations/states';
import { joined } from '../../core/model/phrases';
import { useIsPartial } from '../../state/captures';
import { toneOf } from '../../ui/format/badges';
import { PartList } from '../../ui/format/part-list';
import { SCROLLABLE } from '../../ui/keyboard/conventions';
import styles from './result.module.css';

function sentenceFor(status: ResultStatus): string {
  const { state, isLive, isAgent, activity, question, cancelDetail, row } = status;
  if (isUnfinished(state) && !isLive) return `It was ${state} when the recording stopped.`;
  if (status.steppedIn?.isAltered && isFailure(state)) return 'The client was told that it failed.';
  // An agent's question is its last message, which the result shows already.
  const asked = isAgent ? undefined : question;
  switch (state) {
    case 'submitted':
    case 'working':
      return (
        activity ||
        (row === undefined ? 'Waiting for the result…' : 'Still working. This is the result so far.')
      );
    case 'input-required':
      return joined('Waiting for an answer', asked);
    case 'auth-required':
      return joined('Waiting for authorization', asked);
    case 'canceled':
      return `It was cancelled${row === undefined ? ' before it gave a result' : ''}. ${cancelDetail ?? ''}`;
    case 'failed':
      return joined(
        isAgent
          ? 'The agent reports that the task failed.'
          : row === undefined
            ? 'It failed.'
            : 'The tool reports an error.',
        activity,
      );
    case 'rejected':
      return 'The agent rejected the task.';
    case 'unknown':
      return 'Wirelens lost contact with the work, which may still be running.';
    case 'completed':
      return row === undefined ? 'It completed with no result.' : '';
  }
}

/** Says how far an operation is, or why it has no ordinary result. */
export function Notice({ status }: { status: ResultStatus }): ReactElement | undefined {
  const { state, reason, progress, isLive } = status;
  const sentence =
    useIsPartial() && isUnfinished(state) ? 'The capture is still opening…' : sentenceFor(status);
  if (!sentence && reason.length === 0) return undefined;
  return (
    <div
      className={styles.notice}
      style={toneOf(state)}
      data-running={(isLive && (state === 'working' || state === 'submitted')) || undefined}
      data-failure={isFailure(state) || undefined}
      {...(reason.length > 0 && SCROLLABLE)}
    >
      {reason.length > 0 ? <PartList parts={reason} isVerbatim /> : <p>{sentence}</p>}
      {progress && isUnfinished(state) && (
        <span className={styles.progress}>
          <progress
            aria-label="Work done"
            max={progress.total}
            value={progress.total ? progress.done : undefined}
          />
          {progress.total ? `${progress.done} of ${progress.total}` : progress.done}
        </span>
      )}
    </div>
  );
}
