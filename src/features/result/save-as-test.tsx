import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import type { SavedTest } from '../../core/engine/tests/saved';
import type { CallPreview } from '../../core/formats/project/api';
import { prettyPrint } from '../../core/json/text';
import { oneLine } from '../../core/model/phrases';
import { UsageError } from '../../core/net/usage-error';
import { engine } from '../../state/engine/client';
import { useRunner } from '../../state/engine/use-runner';
import { saveCall } from '../../state/project/actions';
import { useProject } from '../../state/project/project';
import { runCommand } from '../../ui/commands/registry';
import { Button } from '../../ui/controls/button';
import { Input, Remark } from '../../ui/controls/fields';
import { JsonArea } from '../../ui/controls/json-area';
import { useClosePopover } from '../../ui/controls/popover';
import { Problem } from '../../ui/layout/pane';
import styles from './result.module.css';

/** Shows what a test of an operation would expect, and saves it in the project. */
export function SaveAsTest({ operation }: { operation: string }): ReactElement {
  // The newest result may change while the form is open.
  const [id] = useState(operation);
  const { data, error } = useQuery({
    queryKey: ['as test', id],
    queryFn: () => engine.asTest(id),
    gcTime: 0,
  });
  return data ? <TestForm test={data} /> : <Remark>{error?.message}</Remark>;
}

function TestForm({ test }: { test: SavedTest }): ReactElement {
  const project = useProject();
  const close = useClosePopover();
  const { run, error } = useRunner();
  const [name, setName] = useState(test.name);
  const [expect, setExpect] = useState(() => prettyPrint(test.expect));
  /** What has the name already, as it was when the user was asked. */
  const [taken, setTaken] = useState<CallPreview>();
  const [isSaved, setIsSaved] = useState(false);

  async function save(label: string): Promise<void> {
    const old = project.calls.find((call) => call.name === label);
    if (old && !taken) return setTaken(old);
    setTaken(undefined);
    const connection = (await engine.connections()).find(({ id }) => id === test.connection)!;
    const { method, params } = test;
    const obstacle = await saveCall(project, label, { connection, method, params, expect }, taken);
    if (obstacle) throw new UsageError(`The test was not saved, since ${obstacle}.`);
    setIsSaved(true);
  }

  if (isSaved)
    return (
      <div className={styles.testLine} role="status">
        <span>
          Saved in {project.file ?? 'this browser'}.{' '}
          {project.file && (
            <>
              <code>wirelens test</code> runs it too.
            </>
          )}
        </span>
        {/* oxlint-disable-next-line jsx-a11y/no-autofocus -- the button that had the focus is gone */}
        <Button autoFocus onClick={() => (close(), void runCommand('project.open', 'button'))}>
          Show the tests
        </Button>
      </div>
    );
  return (
    <form
      className={styles.test}
      onSubmit={(event) => {
        event.preventDefault();
        run(() => save(name.trim()));
      }}
    >
      <div className={styles.testLine}>
        <Input
          aria-label="Name"
          placeholder="Name this test"
          required
          pattern=".*\S.*"
          value={name}
          onChange={(typed) => (setName(typed), setTaken(undefined))}
        />
        <Button type="submit" variant={taken ? 'danger' : 'primary'} disabled={!project.isLoaded}>
          {taken ? 'Replace' : 'Save'}
        </Button>
      </div>
      <Problem>{error}</Problem>
      {taken && (
        <div role="status">
          <Remark>{`“${taken.name}” is saved already. It holds: ${oneLine(taken.summary) || 'no arguments'}`}</Remark>
        </div>
      )}
      <JsonArea
        label="Expect"
        holds="any value"
        rows={Math.min(expect.split('\n').length, 16)}
        value={expect}
        onChange={setExpect}
      />
      <Remark>
        The result must contain this. Delete what may change. <code>{'<any>'}</code> stands for any value or
        text, and <code>{'<more>'}</code> for further items.
      </Remark>
    </form>
  );
}
