import { useQuery } from '@tanstack/react-query';
import { ArrowUpToLine, FlaskConical, Sigma } from 'lucide-react';
import { useDeferredValue, useState, type ReactElement } from 'react';
import type { ResultOutline } from '../../core/engine/results/outline';
import type { ResultStatus } from '../../core/engine/results/status';
import { isActive, isUnfinished } from '../../core/model/operations/states';
import { byteSize, duration, joined, oneLine } from '../../core/model/phrases';
import { useDraft } from '../../state/drafts/drafts';
import { engine } from '../../state/engine/client';
import { useCaptureQuery, useEngine } from '../../state/engine/queries';
import { LIVE, traffic } from '../../state/engine/query-client';
import { revealRow, useView } from '../../state/view';
import { CommandButton } from '../../ui/commands/command-button';
import { useCommandHandlers } from '../../ui/commands/registry';
import { Button } from '../../ui/controls/button';
import { Popover } from '../../ui/controls/popover';
import { Badge } from '../../ui/format/badges';
import { SteppedInLine } from '../../ui/format/stepped-in';
import { onDemand } from '../../ui/layout/on-demand';
import { Hint, Pane } from '../../ui/layout/pane';
import { CatalogStrip } from './changes/catalog-strip';
import { findOnShortcut } from './find';
import { ResultViews } from './result-views';
import styles from './result.module.css';
import { TokenCount } from './token-count';

const SaveAsTest = onDemand(async () => (await import('./save-as-test')).SaveAsTest);
const AppArea = onDemand(async () => (await import('./app/app-area')).AppArea);

const REREAD_MS = 125;
/** The pause grows with the result, so that reading it again takes a small share of the worker's time. */
const REREAD_BYTES_PER_MS = 2000;

/** This query is not live, since the cards would wait for it. A result that grows is read again on a timer. */
function useOutline(status: ResultStatus | undefined): ResultOutline | undefined {
  const { id, state, row } = status ?? {};
  const { data: outline } = useQuery({
    ...useCaptureQuery(['result outline', id, state, row === undefined], async () =>
      row === undefined ? null : engine.resultOutline(id!),
    ),
    throwOnError: true,
    refetchInterval: ({ state: { data } }) =>
      !!data && data.row !== row && REREAD_MS * (traffic.isBusy ? 8 : 1) + data.bytes / REREAD_BYTES_PER_MS,
  });
  return outline && outline.operation === id && row !== undefined ? outline : undefined;
}

const useIsCounting = (): ReturnType<typeof useDraft<boolean>> => useDraft<boolean>('counts tokens', false);

/** The Result pane: the outcome of the selected operation, or else of the newest. */
export function Result(): ReactElement {
  // A script may select thousands of operations in a row.
  const selected = useDeferredValue(useView((view) => view.selectedOperation));
  const status =
    useEngine(
      [LIVE, 'result', selected],
      () => engine.resultStatus(selected),
      (known) => !!known?.isLive && isUnfinished(known.state),
    ) ?? undefined;
  const outline = useOutline(status);
  const steppedIn = status?.steppedIn;
  const [isCounting] = useIsCounting();
  // An app runs on while other results are shown.
  const [hasSeenApp, setHasSeenApp] = useState(false);
  if (status?.hasApp && !hasSeenApp) setHasSeenApp(true);
  useCommandHandlers({
    'result.follow': {
      isDisabled: selected === undefined,
      run: () => useView.setState({ selectedOperation: undefined }),
    },
  });
  return (
    <Pane name="result" title="Result" aside={status && <Summary status={status} outline={outline} />}>
      <CatalogStrip />
      {steppedIn && (
        <div className={styles.steppedIn}>
          <SteppedInLine text={steppedIn.text} onShow={() => revealRow(steppedIn.row)} />
        </div>
      )}
      {status && isCounting && <TokenCount status={status} />}
      {hasSeenApp && status && <AppArea status={status} />}
      {status ? (
        // oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- keys bubble up from the views
        <div className="fill-pane" onKeyDown={findOnShortcut}>
          <ResultViews key={status.call} status={status} outline={outline} />
        </div>
      ) : (
        <Hint>The result of what you send shows here.</Hint>
      )}
    </Pane>
  );
}

function Summary({
  status,
  outline,
}: {
  status: ResultStatus;
  outline: ResultOutline | undefined;
}): ReactElement {
  const [isCounting, setIsCounting] = useIsCounting();
  useCommandHandlers({ 'result.tokens': { run: () => setIsCounting(!isCounting) } });
  const figures = joined(duration(status.duration), outline && byteSize(outline.bytes));
  return (
    <>
      <Badge word={status.state} />
      <p className={styles.summary} title={joined(oneLine(status.title, 500), figures)}>
        <span>{oneLine(status.title)}</span> <span>{figures}</span>
      </p>
      <Popover
        label="Save as test"
        command="result.saveTest"
        align="end"
        trigger={
          <Button
            variant="quiet"
            aria-label="Save as test"
            title="Save as test"
            disabled={isActive(status.state)}
          >
            <FlaskConical size={13} />
          </Button>
        }
      >
        <SaveAsTest operation={status.id} />
      </Popover>
      <CommandButton
        command="result.tokens"
        variant="quiet"
        icon={Sigma}
        className={styles.toggle}
        aria-pressed={isCounting}
      />
      {!status.isNewest && <CommandButton command="result.follow" variant="quiet" icon={ArrowUpToLine} />}
    </>
  );
}
