import type { ReactElement } from 'react';
import type { AuditOptions } from '../../core/audit/auditor';
import type { ConnectionView } from '../../core/engine/connections/view';
import { bearerHeader, parseHeaderLines } from '../../core/net/header-rules';
import { useScratch } from '../../state/drafts/drafts';
import { engine } from '../../state/engine/client';
import { useEngineOrProblem, useLatestState } from '../../state/engine/queries';
import { useRunner } from '../../state/engine/use-runner';
import { useView } from '../../state/view';
import { CommandButton } from '../../ui/commands/command-button';
import { useCommandHandlers } from '../../ui/commands/registry';
import { CodeArea, Input, Remark } from '../../ui/controls/fields';
import { Problem } from '../../ui/layout/pane';
import styles from './audit.module.css';

const BLANK = { second: '', replicas: '', task: '' };

function optionsFrom({ second, replicas, task }: typeof BLANK): AuditOptions {
  // Accepts a bare token as well as header lines, since that is what people usually have.
  const lines = /^(Bearer )?[^\s:]+$/i.test(second.trim())
    ? [bearerHeader(second).join(': ')]
    : second.split('\n');
  return {
    secondHeaders: parseHeaderLines(lines),
    replicas: replicas.split(/[\s,]+/).filter(Boolean),
    task: task.trim() || undefined,
  };
}

interface AuditFormProps {
  connection: ConnectionView;
  isRunning: boolean;
  onDone: () => void;
}

export function AuditForm({ connection: { id, identity }, isRunning, onDone }: AuditFormProps): ReactElement {
  const [form, setForm] = useScratch<typeof BLANK>(`audit ${id}`, BLANK);
  const edit = (changes: Partial<typeof BLANK>): void => setForm({ ...form, ...changes });
  // A new task adds probes to the plan, so its state is part of the query's key.
  const latest = useLatestState();
  const { data: plan, problem } = useEngineOrProblem(['audit plan', id, form, latest], async () =>
    engine.auditPlan(id, optionsFrom(form)),
  );

  const { run, error } = useRunner();

  function start(): void {
    useView.setState({ isFollowing: true });
    run(() => engine.audit(id, optionsFrom(form)).then(onDone));
  }

  useCommandHandlers({
    'audit.start': { isDisabled: isRunning || !plan, run: start },
    'audit.stop': { isDisabled: !isRunning, run: () => engine.stopAudit(id) },
  });

  return (
    <div className={styles.plan}>
      <div className={styles.fields}>
        <CodeArea
          label="A second user’s credential"
          hint="Checks whether one user can reach another’s session or task."
          placeholder="A token, or Name: value"
          value={form.second}
          onChange={(second) => edit({ second })}
        />
        <CodeArea
          label="Other replicas"
          hint="One address per line. Your credential is sent to each."
          placeholder="http://localhost:3001"
          value={form.replicas}
          onChange={(replicas) => edit({ replicas })}
        />
        {identity?.protocol === 'a2a' && (
          <Input
            label="A task of yours"
            placeholder="Task id (default: your latest)"
            value={form.task}
            onChange={(value) => edit({ task: value })}
          />
        )}
        <Problem>{problem ?? error}</Problem>
        <div>
          {isRunning ? (
            <CommandButton command="audit.stop">Stop the audit</CommandButton>
          ) : (
            <CommandButton command="audit.start" variant="primary">
              Run the audit
            </CommandButton>
          )}
        </div>
      </div>
      <div>
        <Remark>Audit only a server that you own. These probes call no tool and change nothing:</Remark>
        <ol aria-label="Probes">
          {plan?.map((probe, index) => (
            <li key={index}>{probe}</li>
          ))}
        </ol>
      </div>
    </div>
  );
}
