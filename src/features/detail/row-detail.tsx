import { ChevronDown, CirclePause, GitCompareArrows, Search } from 'lucide-react';
import { useRef, useState, type KeyboardEvent, type ReactElement } from 'react';
import { flushSync } from 'react-dom';
import { isGrpc } from '../../core/capture/headers';
import { bySeverity, type Finding } from '../../core/model/checks/findings';
import { useUnmuted } from '../../state/drafts/muting';
import type { RowDetails } from '../../state/engine/queries';
import { useRunner } from '../../state/engine/use-runner';
import { revealRow, useRevealedPath } from '../../state/view';
import { CommandButton } from '../../ui/commands/command-button';
import { CommandMenu } from '../../ui/commands/command-menu';
import type { CommandId } from '../../ui/commands/definitions';
import { OfferButton } from '../../ui/commands/offers';
import { useCommandHandlers, type CommandHandler } from '../../ui/commands/registry';
import { Button } from '../../ui/controls/button';
import { useCopyFeedback } from '../../ui/controls/copy-button';
import { Tabs } from '../../ui/controls/tabs';
import { FindingText } from '../../ui/format/finding-text';
import { capsOf } from '../../ui/keyboard/chords';
import { focusPane } from '../../ui/keyboard/pane-focus';
import { MaximiseButton } from '../../ui/layout/maximise-button';
import { onDemand } from '../../ui/layout/on-demand';
import { Pane, Problem } from '../../ui/layout/pane';
import styles from './detail.module.css';
import { HeadersTab, MirroredHeaders, TimingTab } from './exchange-tabs';
import { Find } from './find';
import { JsonTab, RawTab, RenderedTab, RowSummary } from './payload-tabs';
import { featuresOf } from './use-row-commands';

const InterventionDetail = onDemand(async () => (await import('./intervention-detail')).InterventionDetail);

const MAX_FINDINGS = 50;

const TAB_COMMANDS = {
  JSON: 'row.json',
  Rendered: 'row.rendered',
  Raw: 'row.raw',
  Headers: 'row.headers',
  Timing: 'row.timing',
} as const;
type Tab = keyof typeof TAB_COMMANDS;
const TABS = Object.keys(TAB_COMMANDS) as Tab[];

/** The selected row, in tabs for its JSON, rendered content, bytes, headers and timing. */
export function RowDetail({ row, details }: { row: number; details: RowDetails }): ReactElement {
  const [tab, setTab] = useState<Tab>('JSON');
  const findings = useUnmuted(details.context.findings);
  const context = { ...details.context, findings };
  const { exchange } = context;
  const { payload } = details;
  const [chosenHex, setAsHex] = useState<boolean>();
  const asHex = chosenHex ?? isGrpc(exchange?.request.headers);
  const [isFinding, setIsFinding] = useState(false);
  const findBox = useRef<HTMLInputElement>(null);

  function openFind(): void {
    flushSync(() => setIsFinding(true));
    findBox.current?.focus();
    findBox.current?.select();
  }

  function closeFind(): void {
    setIsFinding(false);
    focusPane('detail');
  }

  const stepTab = (step: number): CommandHandler => ({
    isDisabled: !exchange,
    run: () => setTab(TABS.at((TABS.indexOf(tab) + step) % TABS.length)!),
  });
  // The browser's own search would miss what a tab cuts off, so for a long payload Ctrl+F is ours wherever the focus is.
  const isLong = payload && payload.raw.bytes.length < payload.raw.size;
  useCommandHandlers({
    'row.nextTab': stepTab(1),
    'row.previousTab': stepTab(-1),
    'row.hex': {
      isDisabled: !exchange,
      run: () => (setAsHex(tab !== 'Raw' || !asHex), setTab('Raw')),
    },
    'row.find': { keys: isLong ? 'Mod+F' : undefined, isDisabled: !exchange, run: openFind },
  });

  if (!exchange) {
    return (
      <Pane name="detail" title="Detail">
        {context.row.kind === 'intervention' ? (
          <InterventionDetail context={context} />
        ) : (
          <RowSummary context={context} />
        )}
      </Pane>
    );
  }
  const hasText = payload !== null && payload.text !== '';
  const content = (
    <>
      {tab === 'JSON' && <MirroredHeaders exchange={exchange} context={context} />}
      {(tab === 'JSON' || tab === 'Rendered') && !hasText && <RowSummary context={context} />}
      {tab === 'JSON' && hasText && <JsonTab payload={payload} context={context} />}
      {tab === 'Rendered' && hasText && <RenderedTab payload={payload} context={context} />}
      {tab === 'Raw' && <RawTab payload={payload} context={context} asHex={asHex} onHex={setAsHex} />}
      {tab === 'Headers' && <HeadersTab exchange={exchange} context={context} />}
      {tab === 'Timing' && <TimingTab exchange={exchange} context={context} />}
    </>
  );

  function findOnShortcut(event: KeyboardEvent): void {
    const isShortcut = event.key === 'F3' || (event.key === 'f' && (event.ctrlKey || event.metaKey));
    // The editor's own search has more options, but sees only what the editor holds.
    const isEditors = !payload?.isCut && (event.target as Element).closest('.monaco-editor');
    if (!isShortcut || isEditors) return;
    event.preventDefault();
    event.stopPropagation();
    openFind();
  }

  return (
    <section
      aria-label="Detail"
      data-pane="detail"
      className={styles.detail}
      onKeyDownCapture={findOnShortcut}
    >
      <Tabs
        label="Views of the row"
        tabs={TABS}
        value={tab}
        onChange={setTab}
        commands={TAB_COMMANDS}
        aside={
          <>
            <CommandButton
              command="row.find"
              icon={Search}
              variant="quiet"
              className={styles.findButton}
              aria-label="Find"
              title={`Find in this row (${capsOf('Mod+F')})`}
            />
            <MaximiseButton pane="detail" />
          </>
        }
      >
        <Findings findings={context.findings} />
        {isFinding ? (
          <Find ref={findBox} row={row} tab={tab} onClose={closeFind}>
            {content}
          </Find>
        ) : (
          content
        )}
      </Tabs>
      <Footer key={row} context={context} payload={payload} />
    </section>
  );
}

function Findings({ findings }: { findings: Finding[] }): ReactElement | undefined {
  const shownPath = useRevealedPath();
  if (findings.length === 0) return undefined;
  const isShown = ({ path = '' }: Finding): number => Number(!!shownPath && path.startsWith(shownPath));
  return (
    <ul key={shownPath} aria-label="Findings of this row" className={styles.findings}>
      {findings
        .toSorted((a, b) => isShown(b) - isShown(a) || bySeverity(a, b))
        .slice(0, MAX_FINDINGS)
        .map((finding, index) => (
          <FindingText key={index} finding={finding} />
        ))}
      {findings.length > MAX_FINDINGS && <li>and {findings.length - MAX_FINDINGS} more</li>}
    </ul>
  );
}

const RESENDING: CommandId[] = ['row.resend', 'row.edit', 'row.editBytes'];
const SNIPPETS: CommandId[] = [
  'row.curl',
  'row.fetch',
  'row.curlWithCredentials',
  'row.fetchWithCredentials',
];

/** The buttons that act on the selected row, and the links to its related rows. */
function Footer({ context, payload }: Omit<RowDetails, 'isCurrent'>): ReactElement {
  const { row } = context.row;
  const has = featuresOf(context, payload);
  const { run, error } = useRunner();
  const { feedback, track } = useCopyFeedback();
  const reuse: CommandId[] = [
    ...(has.resendable ? RESENDING : []),
    ...(has.httpRequest ? SNIPPETS : []),
    'row.copyWithSecrets',
  ];

  return (
    <div className={styles.footer}>
      {has.payload && (
        <>
          <CommandButton command="row.copy" runWith={track}>
            {feedback ?? 'Copy'}
          </CommandButton>
          <CommandButton command="row.save" runWith={run}>
            Save
          </CommandButton>
        </>
      )}
      <CommandMenu
        commands={reuse}
        runWith={run}
        trigger={
          <Button>
            Reuse
            <ChevronDown size={12} />
          </Button>
        }
      />
      {has.payload && <CommandButton command="compare.row" icon={GitCompareArrows} aria-label="Compare" />}
      {has.tapped && <CommandButton command="rule.fromRow" icon={CirclePause} runWith={run} />}
      <span />
      {context.links.map(({ relation, row: link }) => (
        <OfferButton
          key={link.row}
          offer={`Go to the linked row: ${relation}`}
          variant="quiet"
          title={`${link.label} ${link.summary}`}
          onClick={() => revealRow(link.row)}
        >
          {`${relation} ${link.row < row ? '↑' : '↓'}`}
        </OfferButton>
      ))}
      <Problem>{error}</Problem>
    </div>
  );
}
