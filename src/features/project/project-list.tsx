import { Play, Trash2 } from 'lucide-react';
import { useEffect, useState, type ReactElement } from 'react';
import type { CallPreview, ServerPreview } from '../../core/formats/project/api';
import { oneLine } from '../../core/model/phrases';
import { ignoreConnectError } from '../../state/connections/connect';
import { getScratch, setScratch } from '../../state/drafts/drafts';
import { useRunner } from '../../state/engine/use-runner';
import { deleteCall, loadCall, pickServer, runCall } from '../../state/project/actions';
import { useEnvironment } from '../../state/project/place';
import { CALL_TO_DELETE, needsTyping, type ProjectState, useProject } from '../../state/project/project';
import { runTests } from '../../state/project/tests';
import { runCommand } from '../../ui/commands/registry';
import { reportingFailure } from '../../ui/commands/status-message';
import { Button, IconButton } from '../../ui/controls/button';
import { Select } from '../../ui/controls/fields';
import { Problem } from '../../ui/layout/pane';
import styles from './project.module.css';
import { TestFailure, TestMark, TestsBar } from './test-results';
import { VariablesForm } from './variables-form';

/** The palette finds the rest. */
const MAX_SHOWN = 200;

/** The empty screen lists the project too. */
export function WelcomeProject(): ReactElement | undefined {
  const project = useProject();
  if (!project.problem && project.servers.length + project.calls.length === 0) return undefined;
  return (
    <div className={styles.welcome}>
      <ProjectList project={project} />
    </div>
  );
}

interface ProjectListProps {
  project: ProjectState;
  onUsed?: () => void;
}

/** Each server with its calls below it, so that what a call would start is in plain sight. */
export function ProjectList({ project, onUsed }: ProjectListProps): ReactElement {
  const { file, servers, calls, environment, environments, problem } = project;
  const [, choose] = useEnvironment();
  const { run, error } = useRunner();
  const [asking, setAsking] = useState<{
    server: string;
    work: () => Promise<unknown>;
    staysOpen?: boolean;
  }>();
  const names = [...new Set([...servers.map(({ name }) => name), ...calls.map(({ server }) => server)])];

  function start(work: () => Promise<unknown>, staysOpen = false): void {
    setAsking(undefined);
    // A connection that fails has a banner of its own.
    const done = work()
      .catch(ignoreConnectError)
      .then(staysOpen ? undefined : onUsed);
    run(() => done);
    // The empty screen's list is gone by the time that a call is refused.
    if (!onUsed) reportingFailure(() => done);
  }

  async function test(tests: CallPreview[], allowsDestructive?: boolean): Promise<void> {
    const server = tests.find((call) => needsTyping(project, call.server))?.server;
    if (server !== undefined)
      return setAsking({ server, work: () => test(tests, allowsDestructive), staysOpen: true });
    // The empty screen's list goes with the first connection, so the results are shown under Project.
    if (!onUsed) void runCommand('project.open', 'button');
    await runTests(project, tests, allowsDestructive);
  }

  return (
    <>
      <div className={styles.heading}>
        <h3>{file ?? 'Project'}</h3>
        {environments.length > 0 && (
          <Select
            aria-label="Environment"
            title="The environment for the servers and calls that you pick from now on"
            options={environments.map((name) => [name, oneLine(name, 40)])}
            value={environment ?? ''}
            onChange={choose}
          />
        )}
      </div>
      <Problem>{problem ?? error}</Problem>
      <TestsBar project={project} onRun={(...wanted) => start(() => test(...wanted), true)} />
      <ul aria-label="Servers and saved calls" className={styles.servers}>
        {names.slice(0, MAX_SHOWN).map((name) => {
          const server = servers.find((candidate) => candidate.name === name);
          const own = calls.filter((call) => call.server === name);
          const use = (work: () => Promise<unknown>): void =>
            needsTyping(project, name) ? setAsking({ server: name, work }) : start(work);
          return (
            <li key={name}>
              {server ? (
                <Server
                  server={server}
                  onPick={() => {
                    const work = (): Promise<unknown> => pickServer(project, server);
                    // Picking asks again, so that a mistyped or expired value can be replaced.
                    if (!file && !server.isCommand && server.variables.length > 0)
                      setAsking({ server: name, work });
                    else start(work);
                  }}
                />
              ) : (
                <code className={styles.address}>{name}</code>
              )}
              {server && asking?.server === name && (
                <VariablesForm
                  key={environment}
                  names={server.variables}
                  environment={environment}
                  onDone={() => start(asking.work, asking.staysOpen)}
                />
              )}
              <ul aria-label={`Calls of ${name}`}>
                {own.slice(0, MAX_SHOWN).map((call) => (
                  <Call
                    key={call.name}
                    project={project}
                    call={call}
                    onLoad={() => use(() => loadCall(project, call))}
                    onRun={() =>
                      call.isTest ? start(() => test([call]), true) : use(() => runCall(project, call))
                    }
                    onDelete={() => run(() => deleteCall(call))}
                  />
                ))}
                {own.length > MAX_SHOWN && <li className={styles.address}>The palette finds the others.</li>}
              </ul>
            </li>
          );
        })}
      </ul>
    </>
  );
}

function Server({ server, onPick }: { server: ServerPreview; onPick: () => void }): ReactElement {
  const { name, isCommand, where, variables } = server;
  return (
    <button
      type="button"
      className={styles.server}
      title={isCommand ? 'Run this command' : 'Connect'}
      onClick={onPick}
    >
      <b>{name}</b> {/* It is never cut short, since the end of a command can matter most. */}
      <code>
        {isCommand && '$ '}
        {where}
        {variables.length > 0 && <small> with your {variables.join(', ')}</small>}
      </code>
    </button>
  );
}

interface CallProps {
  project: ProjectState;
  call: CallPreview;
  onLoad: () => void;
  onRun: () => void;
  onDelete: () => void;
}

function Call({ project, call, onLoad, onRun, onDelete }: CallProps): ReactElement {
  const { name, method, item, summary, isTest } = call;
  const [isAsking, setIsAsking] = useState(() => getScratch(CALL_TO_DELETE) === name);
  useEffect(() => setScratch(CALL_TO_DELETE, undefined), []);
  return (
    <li>
      <div className={styles.call}>
        {isTest && <TestMark project={project} call={call} />}
        <button type="button" className={styles.load} title="Open in the composer" onClick={onLoad}>
          {name} <code>{[item ?? (method === 'message' ? '' : method), summary].join(' ').trim()}</code>
        </button>
        {isAsking ? (
          <>
            <Button variant="danger" onClick={() => (setIsAsking(false), onDelete())}>
              Delete
            </Button>
            {/* oxlint-disable-next-line jsx-a11y/no-autofocus -- the button that had the focus is gone */}
            <Button autoFocus onClick={() => setIsAsking(false)}>
              Keep
            </Button>
          </>
        ) : (
          <>
            <IconButton icon={Play} label={`Run ${name}`} title="Run" onClick={onRun} />
            <IconButton
              icon={Trash2}
              label={`Delete ${name}`}
              title="Delete"
              onClick={() => setIsAsking(true)}
            />
          </>
        )}
      </div>
      {isTest && <TestFailure project={project} call={call} />}
    </li>
  );
}
