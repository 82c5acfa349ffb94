import { AppWindow } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import type { AppOffer, Purpose } from '../../../core/engine/apps/run';
import type { ResultStatus } from '../../../core/engine/results/status';
import { useWorkspace } from '../../../state/captures';
import { knownCompanion } from '../../../state/connections/companion';
import { engine } from '../../../state/engine/client';
import { selectOperation } from '../../../state/view';
import { CommandButton } from '../../../ui/commands/command-button';
import { useCommandHandlers } from '../../../ui/commands/registry';
import { SteadyButton } from '../../../ui/controls/steady-button';
import { SCROLLABLE } from '../../../ui/keyboard/conventions';
import styles from './app.module.css';
import { RunningApp } from './running-app';

const PURPOSES: Record<Purpose, string> = {
  connectDomains: 'Connect to',
  resourceDomains: 'Load scripts, styles and media from',
  frameDomains: 'Show pages of',
  baseUriDomains: 'Resolve its links against',
};

const declaredBy = ({ origins, refused }: AppOffer): [string, string][] => [
  ...Object.entries(origins)
    .filter(([, list]) => list.length > 0)
    .map(([purpose, list]): [string, string] => [PURPOSES[purpose as Purpose], list.join(', ')]),
  ...refused.map((reason): [string, string] => ['Refused', reason]),
];

/** The MCP app of the tool whose result is shown. It ends with its capture. */
export function AppArea({ status }: { status: ResultStatus }): ReactElement {
  return <Launcher key={useWorkspace(({ generation }) => generation)} status={status} />;
}

function Launcher({ status }: { status: ResultStatus }): ReactElement {
  const [running, setRunning] = useState<AppOffer & { title: string }>();
  /** An app that has declared something, and waits for the user to read that. */
  const [offered, setOffered] = useState<AppOffer>();
  const [remark, setRemark] = useState<{ operation: string; text: string; isProblem?: true }>();
  const [isLoading, setIsLoading] = useState(false);
  const { id, title, hasApp } = status;
  const offer = offered?.operation === id ? offered : undefined;

  function start(app: AppOffer): void {
    setOffered(undefined);
    setRunning({ ...app, title });
  }
  async function load(): Promise<void> {
    // The app's own calls are newer operations, which Result would follow.
    selectOperation(id);
    setIsLoading(true);
    setRemark(undefined);
    try {
      const own = [location.href, knownCompanion() ?? location.href].map((url) => new URL(url).origin);
      const app = await engine.loadApp(id, own);
      (declaredBy(app).length > 0 ? setOffered : start)(app);
    } catch (error) {
      setRemark({ operation: id, text: (error as Error).message, isProblem: true });
    }
    setIsLoading(false);
  }
  const canRun = hasApp && running?.operation !== id;
  useCommandHandlers({ 'result.runApp': { isDisabled: !canRun || isLoading || !!offer, run: load } });

  const { text = 'This tool has an app.', isProblem } = remark?.operation === id ? remark : {};
  return (
    <>
      {canRun && (
        <div className={styles.bar}>
          <AppWindow size={14} />
          <p role={isProblem ? 'alert' : 'status'}>
            {offer ? 'Before you run it, read what it declares:' : isLoading ? 'Reading the app…' : text}
          </p>
          {offer ? (
            <SteadyButton variant="attention" onPress={() => start(offer)}>
              Run app
            </SteadyButton>
          ) : (
            <CommandButton command="result.runApp">Run app</CommandButton>
          )}
        </div>
      )}
      {offer && (
        <div role="group" aria-label="What the app declares" className={styles.declared} {...SCROLLABLE}>
          {declaredBy(offer).map(([what, origins], index) => (
            <p key={index}>
              {what} <code>{origins}</code>
            </p>
          ))}
        </div>
      )}
      {running && (
        <RunningApp
          key={running.run}
          app={running}
          isItsResult={running.operation === id}
          onEnd={(reason) => {
            setRunning((current) => (current === running ? undefined : current));
            setRemark({ operation: running.operation, text: `The app has ended. ${reason}` });
          }}
        />
      )}
    </>
  );
}
