import { useEffect, type ReactElement } from 'react';
import type { Approval, Decision } from '../../../core/engine/apps/run';
import { useView } from '../../../state/view';
import { SteadyButton } from '../../../ui/controls/steady-button';
import { SCROLLABLE } from '../../../ui/keyboard/conventions';
import styles from './app.module.css';

const VERBS: Record<Approval['kind'], string> = {
  call: 'call',
  link: 'open a link to',
  message: 'send a message in your name',
};

const CHOICES: [Decision, string][] = [
  ['once', 'Allow once'],
  ['always', 'Allow for this app'],
  ['deny', 'Deny'],
];

interface ApprovalBarProps {
  waiting: Approval[];
  onDecide: (approval: number, decision: Decision) => void;
}

/** The oldest thing that the app wants to do. */
export function ApprovalBar({ waiting: [first, ...later], onDecide }: ApprovalBarProps): ReactElement {
  const { id, kind, scope, detail, isDestructive } = first!;
  useEffect(() => {
    useView.setState({ isAppAsking: true });
    return () => useView.setState({ isAppAsking: false });
  }, []);
  return (
    <div role="group" aria-label="The app asks" className={styles.approval}>
      <p role="status">
        The app wants to {VERBS[kind]} <code>{scope}</code>
        {isDestructive && <strong> (destructive)</strong>}
        {later.length > 0 && <span> · {later.length} more waiting</span>}
      </p>
      <pre {...SCROLLABLE}>{detail}</pre>
      <div>
        {CHOICES.map(([decision, label]) => (
          <SteadyButton
            key={decision}
            subject={String(id)}
            variant={decision === 'once' ? 'attention' : 'plain'}
            onPress={() => onDecide(id, decision)}
          >
            {label}
          </SteadyButton>
        ))}
      </div>
    </div>
  );
}
