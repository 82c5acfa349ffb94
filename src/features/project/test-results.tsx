import { CircleCheck, CircleDashed, CircleX, FlaskConical } from 'lucide-react';
import type { ReactElement } from 'react';
import type { CallPreview } from '../../core/formats/project/api';
import { counted, oneLine } from '../../core/model/phrases';
import type { ProjectState } from '../../state/project/project';
import { keyOf, useTests } from '../../state/project/tests';
import { showResult } from '../../state/view';
import { ChangeList } from '../../ui/changes/change-list';
import { Button, LinkButton } from '../../ui/controls/button';
import { useClosePopover } from '../../ui/controls/popover';
import styles from './project.module.css';

interface TestsBarProps {
  project: ProjectState;
  onRun: (calls: CallPreview[], allowsDestructive?: boolean) => void;
}

/** Runs all of the project's tests, and counts their results. */
export function TestsBar({ project, onRun }: TestsBarProps): ReactElement | undefined {
  const { results, isRunning, isStopping, refused } = useTests();
  const tests = project.calls.filter(({ isTest }) => isTest);
  if (tests.length === 0) return undefined;
  // A yes for one environment is none for another.
  if (refused && refused.environment === project.environment)
    return (
      <div className={styles.footer}>
        <span role="status">
          Nothing was called, since the server says that this is destructive:{' '}
          {oneLine(refused.tools.join(', '))}
        </span>
        <Button variant="danger" onClick={() => onRun(refused.calls, true)}>
          Run anyway
        </Button>
        <Button onClick={() => useTests.setState({ refused: undefined })}>Cancel</Button>
      </div>
    );
  const verdicts = tests
    .map((call) => results[keyOf(project, call)])
    .map((result) => (typeof result === 'object' ? result.verdict : result));
  const tally = ['failed', 'passed', 'waiting'].flatMap((word) => {
    const { length } = verdicts.filter((verdict) => verdict === word);
    return length > 0 ? `${length} ${word}` : [];
  });
  return (
    <div className={styles.footer}>
      <span role="status">{tally.join(', ') || `${counted(tests.length, 'test')}. The calls are real.`}</span>
      <Button
        disabled={isRunning && isStopping}
        title={isRunning ? 'Start no further test' : undefined}
        onClick={() => (isRunning ? useTests.setState({ isStopping: true }) : onRun(tests))}
      >
        {isRunning ? 'Stop' : 'Run tests'}
      </Button>
    </div>
  );
}

interface TestProps {
  project: ProjectState;
  call: CallPreview;
}

const MARKS = {
  test: FlaskConical,
  waiting: CircleDashed,
  passed: CircleCheck,
  failed: CircleX,
  skipped: CircleDashed,
};

export function TestMark({ project, call }: TestProps): ReactElement {
  const result = useTests(({ results }) => results[keyOf(project, call)]);
  const word = typeof result === 'object' ? result.verdict : (result ?? 'test');
  const Mark = MARKS[word];
  // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- it is an SVG
  return (
    <Mark
      size={13}
      role="img"
      aria-label={word}
      aria-hidden={false}
      className={styles.mark}
      data-verdict={word}
    />
  );
}

/** Each path at which the result is not as expected, with both values. */
export function TestFailure({ project, call }: TestProps): ReactElement | undefined {
  const result = useTests(({ results }) => results[keyOf(project, call)]);
  const close = useClosePopover();
  if (typeof result !== 'object' || result.verdict !== 'failed') return undefined;
  const { changes, reason, operation } = result;
  return (
    <div className={styles.failure}>
      {changes.count > 0 && <ChangeList list={changes} />}
      {reason && <p>{reason}</p>}
      {operation && <LinkButton onClick={() => (close(), showResult(operation))}>Show the result</LinkButton>}
    </div>
  );
}
